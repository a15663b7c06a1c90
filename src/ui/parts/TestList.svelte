<script lang="ts">
  import type { TestResult } from '../../runtime/test-results.ts';

  let { tests }: { tests: TestResult[] } = $props();

  /** A longer list is folded, and only its failures are shown at once. */
  const SHOWN = 12;
  const LOOKS = {
    failed: { mark: '✕', tone: 'refuted', word: 'failed' },
    passed: { mark: '✓', tone: 'verified', word: 'passed' },
    skipped: { mark: '–', tone: 'unverified', word: 'skipped' },
    todo: { mark: '○', tone: 'info', word: 'to do' },
  };

  const byStatus = $derived(Object.groupBy(tests, ({ status }) => status));
  const totals = $derived(
    (Object.keys(LOOKS) as TestResult['status'][])
      .filter((status) => byStatus[status])
      .map((status) => `${byStatus[status]!.length} ${LOOKS[status].word}`)
      .join(', '),
  );
  let isUnfolded = $state(false);
  const shown = $derived(
    isUnfolded || tests.length <= SHOWN ? tests : (byStatus.failed ?? []).slice(0, SHOWN),
  );

  const placeOf = (stack: string) =>
    [...stack.matchAll(/([^\s():]+):(\d+):\d+/g)]
      .filter(([, path]) => !path!.includes('node_modules/'))
      .map(([, path, line]) => `${path} line ${line}`)[0];
</script>

<section class="stack" aria-label="Tests">
  <div class="row">
    <h3 class="grow">Tests</h3>
    <span class="soft">{totals}</span>
  </div>
  {#if shown.length}
    <ul class="card well">
      {#each shown as { name, status, ms, error }, at (at)}
        <li class={LOOKS[status].tone}>
          <span class="toned" role="img" aria-label={LOOKS[status].word}>{LOOKS[status].mark}</span>
          <span class="name">{name}</span>
          <span class="soft">{ms ? `${ms} ms` : ''}</span>
          {#if error}
            <div class="why">
              <pre class="toned">{error.message}</pre>
              <span class="soft">{placeOf(error.stack)}</span>
            </div>
          {/if}
        </li>
      {/each}
    </ul>
  {/if}
  {#if shown.length < tests.length}
    <div><button class="link" onclick={() => (isUnfolded = true)}>Show all {tests.length} tests</button></div>
  {/if}
</section>

<style>
  ul {
    margin: 0;
    list-style: none;
  }
  li {
    display: grid;
    grid-template-columns: 1em minmax(0, 1fr) auto;
    gap: 2px 8px;
    align-items: baseline;
    padding: 2px 0;
  }
  .name {
    overflow-wrap: anywhere;
  }
  .why {
    grid-column: 2 / -1;
  }
</style>
