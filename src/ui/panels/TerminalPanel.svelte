<script lang="ts">
  import { describeBoot } from '../../runtime/webcontainer/boot.ts';
  import Notice from '../parts/Notice.svelte';
  import { Operation } from '../state/operation.svelte.ts';
  import type { Playground } from '../state/playground.svelte.ts';

  let { playground }: { playground: Playground } = $props();
  const { boot } = $derived(playground.workspace.services);
  const bootState = $derived(boot.state);
  const opening = new Operation<boolean>();
  let element: HTMLElement;
  let servers = $state.raw<string[]>([]);
  let problem = $state<string>();

  function open() {
    [servers, problem] = [[], undefined];
    void opening.start(async (signal) => {
      const { openTerminal } = await import('./terminal.ts');
      const options = {
        onServers: (urls: string[]) => (servers = urls),
        onProblem: (text: string) => (problem = text),
      };
      await openTerminal(element, playground.workspace, options, signal);
      return true;
    });
  }

  function restart() {
    opening.reset();
    boot.restart();
    open();
  }

  // A shell dies with its container.
  $effect(() => {
    if ($bootState.phase === 'ready' || !opening.value) return;
    opening.reset();
    servers = [];
  });
</script>

<div class="row">
  <p class="soft grow" role="status">
    {opening.busy && $bootState.phase === 'ready'
      ? "Installing the workspace's packages…"
      : describeBoot($bootState)}
  </p>
  {#if opening.value}
    <button title="Ends every process, even one that ignores Ctrl+C" onclick={restart}>Restart</button>
  {:else}
    <button class="primary" disabled={opening.busy} onclick={open}>
      {opening.busy ? 'Opening…' : 'Open terminal'}
    </button>
  {/if}
</div>
<Notice text={opening.error ?? problem} />
{#if !opening.value}
  <p class="soft">
    A shell in StackBlitz's WebContainers, with your files and packages kept in step. What runs there can
    reach the network.{#if playground.setting.python || playground.language === 'python'}
      It is for Node, and has none of your Python packages.{/if}
  </p>
{/if}
<div class={['terminal-box', { shown: opening.value }]} bind:this={element}></div>
{#each servers as url (url)}
  <iframe
    title="Preview"
    src={url}
    sandbox="allow-scripts allow-same-origin allow-forms"
    allow="cross-origin-isolated"
  ></iframe>
{/each}

<style>
  .shown,
  iframe {
    flex: 1 0 240px;
    min-height: 0;
    border-radius: 8px;
    overflow: hidden;
  }
  .shown {
    background: #000;
    border: 8px solid #000;
  }
  iframe {
    border: 1px solid var(--line);
    background: #fff;
  }
</style>
