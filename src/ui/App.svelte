<script lang="ts">
  import { describeBoot } from '../runtime/webcontainer/boot.ts';
  import Editor from './editor/Editor.svelte';
  import FileTabs from './editor/FileTabs.svelte';
  import { EXAMPLES } from './examples.ts';
  import AgentPanel from './agent/AgentPanel.svelte';
  import ContractsPanel from './panels/ContractsPanel.svelte';
  import PackagesPanel from './panels/PackagesPanel.svelte';
  import ResultPanel from './panels/ResultPanel.svelte';
  import SettingsDialog from './panels/SettingsDialog.svelte';
  import SymbolsPanel from './panels/SymbolsPanel.svelte';
  import TerminalPanel from './panels/TerminalPanel.svelte';
  import VersionsPanel from './panels/VersionsPanel.svelte';
  import { PANELS, type Playground } from './state/playground.svelte.ts';

  const VIEWS = {
    Result: ResultPanel,
    Agent: AgentPanel,
    Versions: VersionsPanel,
    Contracts: ContractsPanel,
    Terminal: TerminalPanel,
  };

  let { playground }: { playground: Playground } = $props();
  const { choice } = $derived(playground.workspace);
  const bootState = $derived(playground.workspace.services.boot.state);
  const inContainer = $derived(
    $choice === 'webcontainer' || ($choice === 'auto' && $bootState.phase === 'ready'),
  );
  let settingsOpen = $state(false);

  function loadExample({ currentTarget: select }: { currentTarget: HTMLSelectElement }) {
    playground.load(EXAMPLES[Number(select.value)]!);
    select.value = '';
  }

  function onkeydown(event: KeyboardEvent) {
    if (event.key === 'Enter' && (event.ctrlKey || event.metaKey) && !event.defaultPrevented)
      playground.verify();
  }
</script>

<svelte:window {onkeydown} />

<header class="row">
  <img src="icon.svg" alt="" width="24" height="24" />
  <h1>Touchstone</h1>
  <p class="soft grow clipped">Is that API real? Ask the package.</p>
  <select aria-label="Examples" value="" onchange={loadExample}>
    <option value="" disabled>Examples</option>
    {#each EXAMPLES as { title }, at (title)}<option value={at}>{title}</option>{/each}
  </select>
  <button title={describeBoot($bootState)} onclick={() => (settingsOpen = true)}>
    Settings <span class="soft runtime">· {inContainer ? 'WebContainers' : 'Sandbox'}</span>
  </button>
</header>

<main>
  <aside class="stack">
    <PackagesPanel {playground} />
    <SymbolsPanel {playground} />
  </aside>
  <section class="column code" aria-label="Code">
    <FileTabs {playground} />
    <Editor {playground} />
  </section>
  <div class="column">
    <nav class="bar tabs" aria-label="Panels">
      {#each PANELS as panel (panel)}
        <button aria-current={panel === playground.panel} onclick={() => (playground.panel = panel)}>
          {panel}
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
</main>

{#if settingsOpen}<SettingsDialog {playground} onClose={() => (settingsOpen = false)} />{/if}

<style>
  header {
    padding: 8px 14px;
    border-bottom: 1px solid var(--line);
  }
  h1 {
    font-size: 16px;
  }
  header select {
    width: 104px;
  }
  main {
    flex: 1;
    min-height: 0;
    display: grid;
    grid-template-columns: 280px minmax(0, 6fr) minmax(0, 5fr);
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
    border-left: 1px solid var(--line);
  }
  .panel {
    flex: 1;
    padding: 16px;
    overflow: auto;
  }
  @media (width < 1000px) {
    main {
      flex: none;
      grid-template-columns: minmax(0, 1fr);
    }
    aside {
      order: 1;
    }
    .code {
      height: 42vh;
    }
    .column {
      border-left: 0;
      border-bottom: 1px solid var(--line);
    }
  }
  @media (width < 600px) {
    .runtime {
      display: none;
    }
    header p {
      visibility: hidden;
    }
  }
</style>
