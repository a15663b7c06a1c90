<script lang="ts">
  import { untrack } from 'svelte';
  import { sleep } from '../../core/async.ts';
  import type { Language } from '../../core/language.ts';
  import type { Description } from '../../symbols/description.ts';
  import { isPlainWords, type Listing, type ListRequest } from '../../symbols/listing.ts';
  import { projectOf } from '../../verify/subject.ts';
  import { moduleOf } from '../../workspace/packages.ts';
  import Notice from '../parts/Notice.svelte';
  import { Operation } from '../state/operation.svelte.ts';
  import type { Playground } from '../state/playground.svelte.ts';
  import { WHOLE } from '../state/value-of.ts';
  import SymbolDetails from './SymbolDetails.svelte';

  const PAGE = 100;
  /** A search in plain words takes seconds, so it waits for a pause in the typing. */
  const PAUSE_MS = 400;
  const SEARCHED_BY = {
    meaning: 'Ranked by meaning.',
    words: 'Ranked by words.',
    names: 'Ranked by names and summaries, because the search library could not be loaded.',
  };

  let { playground }: { playground: Playground } = $props();
  const installation = $derived(playground.setting.installation);
  const python = $derived(playground.setting.python);
  const modules = new Operation<{ module: string; language: Language; title: string }[]>();
  const listing = new Operation<Listing | null>();
  const described = new Operation<Description>();
  let chosen = $state('');
  let query = $state('');
  let offset = $state(0);
  const shown = $derived(
    modules.value?.find(({ title }) => title === chosen) ??
      modules.value?.find((each) => each.language === playground.language) ??
      modules.value?.[0],
  );
  const module = $derived(shown?.module);
  const language = $derived(shown?.language);
  let mayLoad = $state(false);
  let listed: string | undefined;

  $effect(() => {
    const project = projectOf({ installation, files: {} });
    const { compiler } = playground.workspace.services;
    const entriesOf = async (name: string) => (await compiler.entryPoints(project, name)).slice(0, 500);
    const ofPython = (python?.dependencies ?? [])
      .flatMap((each) => [moduleOf(each), ...each.modules.filter((name) => !name.startsWith('_'))])
      .filter((name, at, all) => all.indexOf(name) === at)
      .map((name) => ({ module: name, language: 'python' as const, title: `${name} (Python)` }));
    untrack(() => {
      offset = 0;
      modules.reset();
      void modules.start(async () => [
        ...(await Promise.all(project.direct.map(entriesOf)))
          .flat()
          .map((name) => ({ module: name, language: 'typescript' as const, title: name })),
        ...ofPython,
      ]);
    });
  });

  /** Listing a package without types runs it, and what came from someone else runs nothing without a click. */
  async function list(request: ListRequest & { language?: Language }, mustAsk: boolean, signal: AbortSignal) {
    const { compiler } = playground.workspace.services;
    if (isPlainWords(request.query)) await sleep(PAUSE_MS);
    signal.throwIfAborted();
    if (mustAsk && 'untyped' in (await compiler.list(projectOf({ installation, files: {} }), request)))
      return null;
    // Cancelling would end the compiler in the very reading of the package that the next key needs too.
    return playground.call('list_symbols', request, isPlainWords(request.query) ? { signal } : {});
  }

  $effect(() => {
    const mustAsk = playground.isForeign && !mayLoad && language !== 'python';
    const request = module &&
      modules.value && { module, language, query: query.trim() || undefined, limit: PAGE, offset };
    untrack(() => {
      described.reset();
      // While a search is typed its last rows may stay. Those of another module may not.
      if (listed !== shown?.title) listing.reset();
      listed = shown?.title;
      if (request) void listing.start((signal) => list(request, mustAsk, signal));
    });
  });

  const describe = (symbol: string, from = module!) =>
    described.start(() => playground.call('describe_symbol', { module: from, symbol, language, ...WHOLE }));
</script>

<section class="stack" aria-label="Symbols">
  <h3>Symbols</h3>
  {#if module}
    <select
      aria-label="Module"
      value={shown!.title}
      onchange={(event) => ((chosen = event.currentTarget.value), (offset = 0))}
    >
      {#each modules.value! as each, at (at)}<option>{each.title}</option>{/each}
    </select>
    <input
      type="search"
      aria-label="Search symbols"
      placeholder="A name, or what it does"
      bind:value={query}
      oninput={() => (offset = 0)}
    />
  {:else}
    <p class="soft">
      {modules.busy || playground.packages.busy ? 'Loading…' : 'Add a package to see what it really exports.'}
    </p>
  {/if}
  {#if listing.value === null}
    <p class="soft">
      This package has no types, so its exports can be listed only by running it in the sandbox.
    </p>
    <div><button onclick={() => (mayLoad = true)}>Load the package to list it</button></div>
  {/if}
  <Notice text={modules.error ?? listing.error ?? described.error} />
  {#if described.value}
    <div><button class="link" onclick={() => described.reset()}>← All symbols</button></div>
    <SymbolDetails description={described.value} {language} {playground} />
  {:else if listing.busy && !listing.value}
    <p class="soft" role="status">Reading {module}…</p>
  {:else if listing.value}
    {const { symbols, total, searchedBy, note } = $derived(listing.value)}
    {#if listing.busy && isPlainWords(query) && language !== 'python'}
      <p class="soft" role="status">
        Searching… The first time, this downloads a model and its engine (39 MB).
      </p>
    {:else if searchedBy}
      <p class="soft" role="status">{SEARCHED_BY[searchedBy]} {note}</p>
    {/if}
    <ul>
      {#each symbols as { name, module: subpath, kind, deprecated }, at (at)}
        <li>
          <button class="row" onclick={() => describe(name, subpath)}>
            <code class={['grow clipped', { deprecated }]} title={name}>{name}</code><span class="soft">
              {kind}
            </span>
            {#if subpath}<span class="soft clipped subpath" title={subpath}>from {subpath}</span>{/if}
          </button>
        </li>
      {:else}
        <li class="soft">Nothing matches.</li>
      {/each}
    </ul>
    {#if total > PAGE}
      {const isLast = $derived(offset + PAGE >= total)}
      <div class="row">
        <span class="soft grow">{offset + 1}–{offset + symbols.length} of {total}</span>
        <button
          disabled={!offset}
          title={offset ? undefined : 'This is the first page'}
          onclick={() => (offset -= PAGE)}
        >
          Back
        </button>
        <button
          disabled={isLast}
          title={isLast ? 'This is the last page' : undefined}
          onclick={() => (offset += PAGE)}
        >
          Next
        </button>
      </div>
    {/if}
  {/if}
</section>

<style>
  li button {
    width: 100%;
    padding: 3px 6px;
    border: 0;
    background: none;
    text-align: left;
  }
  li button:hover {
    background: var(--line);
  }
  .subpath {
    flex-basis: 100%;
  }
  li button:has(.subpath) {
    flex-wrap: wrap;
    row-gap: 0;
  }
  .deprecated {
    text-decoration: line-through;
  }
</style>
