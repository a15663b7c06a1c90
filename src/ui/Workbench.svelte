<script lang="ts" module>
  /** Kept from one session to the next. */
  const splits = $state({ side: 20, code: 62 });
</script>

<script lang="ts">
  import AgentPanel from './agent/AgentPanel.svelte';
  import Editor from './editor/Editor.svelte';
  import FileTabs from './editor/FileTabs.svelte';
  import ContractsPanel from './panels/ContractsPanel.svelte';
  import PackagesPanel from './panels/PackagesPanel.svelte';
  import ResultPanel from './panels/ResultPanel.svelte';
  import SymbolsPanel from './panels/SymbolsPanel.svelte';
  import TerminalPanel from './panels/TerminalPanel.svelte';
  import VersionsPanel from './panels/VersionsPanel.svelte';
  import Splitter from './parts/Splitter.svelte';
  import UndoBar from './parts/UndoBar.svelte';
  import PreviewPanel from './preview/PreviewPanel.svelte';
  import { PANELS, type Playground } from './state/playground.svelte.ts';

  const VIEWS = {
    Result: ResultPanel,
    Preview: PreviewPanel,
    Agent: AgentPanel,
    Versions: VersionsPanel,
    Contracts: ContractsPanel,
    Terminal: TerminalPanel,
  };

  let { playground }: { playground: Playground } = $props();
</script>

<main style:--side="{splits.side}%" style:--code="{splits.code - splits.side}%">
  <aside class="stack" aria-label="Packages and symbols">
    <PackagesPanel {playground} />
    <SymbolsPanel {playground} />
  </aside>
  <Splitter
    label="Width of the packages"
    bind:at={splits.side}
    min={12}
    max={Math.min(40, splits.code - 20)}
  />
  <section class="column code" aria-label="Code">
    <FileTabs {playground} />
    <Editor {playground} />
  </section>
  <Splitter label="Width of the code" bind:at={splits.code} min={splits.side + 20} max={80} />
  <div class="column">
    <nav class="bar tabs" aria-label="Panels">
      {#each PANELS as panel (panel)}
        <button aria-current={panel === playground.panel} onclick={() => (playground.panel = panel)}>
          {panel}{panel === 'Agent' && playground.conversation.prompt ? ' •' : ''}
        </button>
      {/each}
    </nav>
    <!-- Hidden, not removed, so that a panel's work goes on while another is shown. -->
    {#each PANELS as panel (panel)}
      {const View = $derived(VIEWS[panel])}
      <section class="panel stack wide" aria-label={panel} hidden={panel !== playground.panel}>
        <View {playground} />
      </section>
    {/each}
  </div>
  <UndoBar undos={playground.undos} />
</main>

<style>
  main {
    flex: 1;
    min-height: 0;
    display: grid;
    grid-template-columns: var(--side) 1px var(--code) 1px minmax(0, 1fr);
  }
  aside {
    gap: 22px;
    padding: 14px;
    overflow: auto;
    background: var(--shade);
  }
  .column {
    display: flex;
    flex-direction: column;
    min-height: 0;
  }
  .panel {
    flex: 1;
    padding: 16px;
    overflow: auto;
  }
  @media (width < 1000px) {
    main {
      flex: 1 0 auto;
      grid-template: 38vh auto 1fr / minmax(0, 1fr);
    }
    main :global(.splitter) {
      display: none;
    }
    aside {
      order: 1;
    }
    .column {
      border-bottom: 1px solid var(--line);
    }
  }
  @media (700px <= width < 1000px) {
    main {
      flex: 1;
      grid-template: 40vh minmax(0, 1fr) / minmax(0, 1fr) 270px;
    }
    .code {
      grid-column: span 2;
    }
    aside {
      border-left: 1px solid var(--line);
    }
  }
</style>
