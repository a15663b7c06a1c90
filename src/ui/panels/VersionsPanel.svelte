<script lang="ts">
  import { CHANGES } from '../../symbols/diff.ts';
  import type { ValueOf } from '../../tools/table.ts';
  import Notice from '../parts/Notice.svelte';
  import { WHOLE, type Playground } from '../state/playground.svelte.ts';
  import { Operation } from '../state/operation.svelte.ts';

  const SHOWN = 200;

  let { playground }: { playground: Playground } = $props();
  const comparing = new Operation<ValueOf<'diff_versions'>>();
  let name = $derived(playground.dependencies[0]?.name ?? '');
  let from = $derived(playground.dependencies.find((each) => each.name === name)?.version ?? '');
  let to = $state('latest');
  let filter = $state('');

  function compare(event: Event) {
    event.preventDefault();
    void comparing.start((signal) =>
      playground.call('diff_versions', { name, from, to, ...WHOLE }, { signal }),
    );
  }
</script>

<form class="row fields" onsubmit={compare}>
  <label>Package <input required bind:value={name} /></label>
  <label>From <input required bind:value={from} /></label>
  <label>To <input required bind:value={to} /></label>
  <button class="primary">Compare</button>
</form>
<Notice text={comparing.error} />

{#if comparing.busy}
  <p class="soft" role="status">Reading both versions…</p>
{:else if comparing.value}
  {const diff = $derived(comparing.value)}
  <h2>{diff.name} {diff.from} → {diff.to}</h2>
  <Notice
    tone="warning"
    text={diff.source === 'runtime'
      ? 'These versions have no types of their own, so only the names that they export at run time are compared.'
      : undefined}
  />
  <input type="search" aria-label="Filter changes" placeholder="Filter by name" bind:value={filter} />
  {#each CHANGES as change (change)}
    {const symbols = $derived(
      diff[change].filter((each) => each.name.toLowerCase().includes(filter.trim().toLowerCase())),
    )}
    <details class="card" open={Boolean(filter) && symbols.length > 0}>
      <summary><b>{filter ? symbols.length : diff.totals[change]} {change}</b></summary>
      <ul class="stack">
        {#each symbols.slice(0, SHOWN) as symbol (symbol.name)}
          <li>
            <code><b>{symbol.name}</b></code>
            {#if symbol.was}<pre class="soft">was {symbol.was}</pre>{/if}
            {#if symbol.signature}<pre class="soft">{symbol.was ? 'now ' : ''}{symbol.signature}</pre>{/if}
            {#if symbol.note}<p>{symbol.note}</p>{/if}
          </li>
        {/each}
        {#if symbols.length > SHOWN}<li class="soft">{symbols.length - SHOWN} more: filter by name.</li>{/if}
      </ul>
    </details>
  {/each}
  {#each Object.entries(diff.entryPoints).filter(([, entries]) => entries.length) as [change, entries] (change)}
    <details class="card">
      <summary><b>Entry points {change}: {entries.length}</b></summary>
      <pre>{entries.join('\n')}</pre>
    </details>
  {/each}
{:else}
  <div class="empty">
    <p>
      See what a package added, removed, changed and deprecated between two versions. Nothing is installed.
    </p>
  </div>
{/if}

<style>
  ul {
    margin-top: 8px;
  }
</style>
