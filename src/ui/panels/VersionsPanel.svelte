<script lang="ts">
  import { plural } from '../../core/text.ts';
  import { CHANGES, changesMatching, linesMatching } from '../../symbols/diff.ts';
  import type { diffVersions } from '../../workspace/diff-versions.ts';
  import { TOOLS_OF } from '../../workspace/languages.ts';
  import Notice from '../parts/Notice.svelte';
  import { Operation } from '../state/operation.svelte.ts';
  import type { Playground } from '../state/playground.svelte.ts';

  const SHOWN = 200;

  let { playground }: { playground: Playground } = $props();
  const comparing = new Operation<Awaited<ReturnType<typeof diffVersions>>>();
  /** A field follows the installed packages only until the user has typed in it. */
  const typed = $state<{ name?: string; from?: string }>({});
  let language = $derived(playground.language);
  const published = $derived(
    playground.dependencies.filter((each) => !each.private && each.language === language),
  );
  const name = $derived(typed.name ?? published[0]?.aliasOf ?? published[0]?.name ?? '');
  const from = $derived(
    typed.from ?? published.find((each) => (each.aliasOf ?? each.name) === name)?.version ?? '',
  );
  let to = $state('latest');
  let filter = $state('');

  function compare(event: Event) {
    event.preventDefault();
    Object.assign(typed, { name });
    void comparing.start((signal) =>
      TOOLS_OF[language].diffVersions(
        playground.workspace.during(signal),
        name.trim(),
        [from.trim(), to.trim()],
        signal,
      ),
    );
  }
</script>

<form class="stack" onsubmit={compare}>
  <div class="row fields">
    <label>
      Kind
      <select bind:value={language}>
        <option value="typescript">npm</option>
        <option value="python">Python</option>
      </select>
    </label>
    <label>Package <input required bind:value={() => name, (value) => (typed.name = value)} /></label>
  </div>
  <div class="row fields">
    <label>
      From <input required bind:value={() => from, (value) => Object.assign(typed, { name, from: value })} />
    </label>
    <label>To <input required bind:value={to} /></label>
    <button class="primary">Compare</button>
  </div>
</form>
<Notice text={comparing.error} />

{#if comparing.busy}
  <div class="row">
    <p class="soft grow" role="status">Reading both versions…</p>
    <button onclick={() => comparing.reset()}>Stop</button>
  </div>
{:else if comparing.value}
  {const diff = $derived(comparing.value)}
  {const matching = $derived(changesMatching(diff.diff, filter))}
  <h2>{diff.name} {diff.from} → {diff.to}</h2>
  <Notice
    tone="warning"
    text={diff.source === 'runtime'
      ? 'These versions have no types of their own, so only the names that they export at run time are compared.'
      : undefined}
  />
  <input type="search" aria-label="Filter changes" placeholder="Filter by name" bind:value={filter} />
  {#each CHANGES as change (change)}
    {const symbols = $derived(matching[change])}
    <details class="card" open={Boolean(filter) && symbols.length > 0}>
      <summary><b>{symbols.length} {change}</b></summary>
      <ul class="stack">
        {#each symbols.slice(0, SHOWN) as symbol (symbol.name)}
          <li>
            <code><b>{symbol.name}</b></code>
            {#if symbol.replacement}→ <code><b>{symbol.replacement}</b></code>{/if}
            {#if symbol.was}<pre class="soft">was {symbol.was}</pre>{/if}
            {#if symbol.signature}<pre class="soft">{symbol.was ? 'now ' : ''}{symbol.signature}</pre>{/if}
            {#if symbol.note}<p>{symbol.note}</p>{/if}
          </li>
        {/each}
        {#if symbols.length > SHOWN}<li class="soft">{symbols.length - SHOWN} more: filter by name.</li>{/if}
      </ul>
    </details>
  {/each}
  {const lines = $derived(linesMatching(diff.changelog, filter))}
  {#if lines.length}
    <details class="card">
      <summary><b>{plural(lines.length, 'line')} of the changelog</b></summary>
      <ul class="stack">
        {#each lines.slice(0, SHOWN) as { version, text, breaking } (text)}
          <li><b>{version}{breaking ? ', breaking' : ''}</b> {text}</li>
        {/each}
        {#if lines.length > SHOWN}<li class="soft">{lines.length - SHOWN} more: filter by name.</li>{/if}
      </ul>
    </details>
  {/if}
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
