<script lang="ts">
  import { onMount, untrack } from 'svelte';
  import Notice from '../parts/Notice.svelte';
  import type { Playground } from '../state/playground.svelte.ts';
  import { Preview } from './preview.svelte.ts';
  import { createStage } from './stage.ts';

  const TYPING_MS = 150;
  /** An edit after this long without one, such as a paste or an agent's, does not wait for more. */
  const QUIET_MS = 1000;
  let lastEdit = -Infinity;

  let { playground }: { playground: Playground } = $props();
  let container: HTMLElement;
  let preview = $state.raw<Preview>();
  let isPaused = $state(false);
  /** It stays on one file while the user edits those that it imports. */
  let pinned = $state(untrack(() => playground.codePath));
  const path = $derived(
    pinned && Object.hasOwn(playground.setting.files, pinned) ? pinned : playground.codePath,
  );

  onMount(() => {
    preview = new Preview(playground, createStage(container));
    return () => preview!.stop();
  });

  $effect(() => {
    void playground.basis;
    if (!preview || !path || isPaused) return;
    const isTyping = performance.now() - lastEdit < QUIET_MS && untrack(() => preview!.phase) !== 'off';
    lastEdit = performance.now();
    const timer = setTimeout(() => preview!.show(path), isTyping ? TYPING_MS : 0);
    return () => clearTimeout(timer);
  });

  function start() {
    if (isPaused) isPaused = false;
    else if (path) void preview!.show(path);
  }
</script>

<div class="row">
  <span class="soft grow clipped" role="status">
    {path ?? 'There is no code to show.'}{preview?.phase === 'starting' ? ', starting…' : ''}
  </span>
  {#if playground.codePath !== path}
    <button onclick={() => (pinned = playground.codePath)}>Show {playground.codePath}</button>
  {/if}
  <button onclick={start}>{preview?.phase === 'off' ? 'Start' : 'Reload'}</button>
  {#if preview?.phase !== 'off'}
    <button onclick={() => ((isPaused = true), preview!.stop())}>Stop</button>
  {/if}
</div>
<Notice tone="warning" text={preview?.problem} />
<div class="stage" hidden={preview?.phase === 'off'} bind:this={container}></div>
{#if preview?.stdout || preview?.stderr}
  <section class="card well console" aria-label="Console">
    {#if preview.stdout}<pre>{preview.stdout}</pre>{/if}
    {#if preview.stderr}<pre class="stderr">{preview.stderr}</pre>{/if}
  </section>
{/if}

<style>
  .stage {
    flex: 1;
    min-height: 240px;
    position: relative;
    border: 1px solid var(--line);
    border-radius: 6px;
    overflow: hidden;
    background: white;
  }
  .stage :global(iframe) {
    position: absolute;
    width: 100%;
    height: 100%;
    border: 0;
  }
  .console {
    flex: none;
    max-height: 30vh;
    overflow: auto;
  }
  .stderr {
    color: var(--red);
  }
</style>
