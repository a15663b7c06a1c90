<script lang="ts">
  import { onMount } from 'svelte';
  import type { ViewOptions } from '../../embed/options.ts';
  import { callWithApprovals } from '../../remote/agent-tools.ts';
  import { writeFragment } from '../../session/link.ts';
  import { callTool } from '../../tools/table.ts';
  import Editor from '../editor/Editor.svelte';
  import FileTabs from '../editor/FileTabs.svelte';
  import PackageProblems from '../panels/PackageProblems.svelte';
  import ResultPanel from '../panels/ResultPanel.svelte';
  import PreviewPanel from '../preview/PreviewPanel.svelte';
  import type { Playground } from '../state/playground.svelte.ts';
  import type { Host } from './host.ts';

  let { playground, view, host }: { playground: Playground; view: ViewOptions; host?: Host } = $props();
  const fits = $derived(host?.given().autoHeight ?? false);
  const files = $derived(playground.setting.files);
  let loaded = $state(false);
  let height = $state(0);
  let fragment = $state<string>();
  let hasPage = $state(false);

  function load() {
    if (loaded) return;
    loaded = true;
    playground.useRuntime(view.runtime!);
    void playground.packages.restore();
    if (view.autoRun) playground.verify(playground.codePath);
  }

  onMount(() => {
    if (!view.clickToLoad) load();
    host?.serve(async (request) => {
      if (request.method === 'getSession')
        return playground.workspace.contents.settled().then(() => playground.snapshot());
      load();
      const { tool, input } = request;
      return request.method === 'call'
        ? callTool(playground.workspace, tool, input)
        : callWithApprovals(playground.workspace, tool, input, request.approved);
    });
    host?.emit('ready', undefined);
  });

  // The frame starts with no height, and a browser does not lay out what it cannot see until it is asked to.
  $effect(() => host?.emit('height', height || document.querySelector('main')!.offsetHeight));
  $effect(() => host?.emit('change', { files }));
  $effect(() => {
    const { verdict, findings = [], run } = playground.verifying.value ?? {};
    if (verdict) host?.emit('verdict', { verdict, findings, run });
  });
  $effect(() => {
    const [{ target }, { codePath }] = [playground.basis, playground];
    if (loaded && codePath)
      playground.workspace.hasPage({ path: codePath, target }).then(
        (found) => (hasPage ||= found),
        () => {},
      );
  });
  $effect(() => void writeFragment(playground.snapshot()).then((written) => (fragment = written)));
</script>

<svelte:window
  onkeydown={({ key, ctrlKey, metaKey, defaultPrevented }) =>
    key === 'Enter' && (ctrlKey || metaKey) && loaded && !defaultPrevented && playground.verify()}
/>

<main class={{ fits }} bind:offsetHeight={height}>
  {#if loaded}
    <FileTabs {playground} fixed />
    <div class="panes">
      {#if view.panes !== 'result'}
        <section class="code" aria-label="Code">
          <Editor {playground} readOnly={view.readOnly} {fits} />
        </section>
      {/if}
      <section class={['result stack', { brief: view.panes === 'code' }]} aria-label="Result">
        <PackageProblems {playground} fixed />
        {#if hasPage && view.panes !== 'code'}
          <nav class="tabs" aria-label="Panels">
            {#each ['Result', 'Preview'] as const as panel (panel)}
              <button aria-current={panel === playground.panel} onclick={() => (playground.panel = panel)}>
                {panel}
              </button>
            {/each}
          </nav>
        {/if}
        {#if hasPage && playground.panel === 'Preview'}
          <PreviewPanel {playground} />
        {:else}
          <ResultPanel
            {playground}
            embedded={{ readOnly: view.readOnly, verdictOnly: view.panes === 'code' }}
          />
        {/if}
      </section>
    </div>
  {:else}
    <div class="bar">
      <span class="soft grow">{playground.path}</span>
      <button class="primary" onclick={load}>Load the live example</button>
    </div>
    <pre class="grow">{files[playground.path]}</pre>
  {/if}
  <footer class="row soft">
    <span class="grow clipped">{playground.wanted.join(', ')}</span>
    {#if fragment}<a href="./{fragment}" target="_blank" rel="noopener">Open in Touchstone</a>{/if}
  </footer>
</main>

<style>
  main {
    display: flex;
    flex-direction: column;
    height: 100%;
    border: 1px solid var(--line);
    overflow: hidden;
  }
  .fits {
    flex: none;
    height: auto;
  }
  .panes {
    display: flex;
    flex: 1 1 auto;
    min-height: 0;
  }
  .code {
    display: flex;
    flex: 1.2;
    flex-direction: column;
    min-width: 0;
    min-height: 0;
  }
  .result {
    flex: 1;
    min-width: 0;
    padding: 10px;
    overflow: auto;
    background: var(--shade);
  }
  .tabs {
    flex: none;
    min-height: 32px;
  }
  .panes:has(.brief) {
    flex-direction: column;
    section {
      flex: 1 1 auto;
    }
    .brief {
      flex: none;
    }
  }
  @media (width < 640px) {
    .panes {
      flex-direction: column;
    }
    .fits section {
      flex: none;
    }
  }
  pre {
    flex: 1 1 auto;
    padding: 12px;
    overflow: auto;
  }
  footer {
    padding: 6px 10px;
    border-top: 1px solid var(--line);
  }
</style>
