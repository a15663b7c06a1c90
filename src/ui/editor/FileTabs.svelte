<script lang="ts">
  import { TARGET_CHOICES } from '../../symbols/project.ts';
  import Notice from '../parts/Notice.svelte';
  import type { Playground } from '../state/playground.svelte.ts';
  import { Operation } from '../state/operation.svelte.ts';

  let { playground, fixed }: { playground: Playground; fixed?: boolean } = $props();
  const paths = $derived(Object.keys(playground.setting.files));
  const change = new Operation();

  function add() {
    const path = prompt('Name of the new file', 'util.ts')?.trim();
    if (!path) return;
    void change.start(async () => {
      playground.path = paths.includes(path)
        ? path
        : (await playground.call('write_file', { path, content: '' })).path;
    });
  }

  function remove(path: string) {
    if (!playground.setting.files[path] || confirm(`Delete ${path}?`))
      void change.start(() => playground.call('delete_file', { path }));
  }
</script>

<div class="bar">
  <nav class="tabs" aria-label="Files">
    {#each paths as path (path)}
      <button aria-current={path === playground.path} onclick={() => (playground.path = path)}>{path}</button>
      {#if path === playground.path && paths.length > 1 && !fixed}
        <button class="close" aria-label="Delete {path}" onclick={() => remove(path)}>×</button>
      {/if}
    {/each}
    {#if playground.packageFile}
      {const { path } = $derived(playground.packageFile)}
      <button title={path} aria-current={path === playground.path} onclick={() => (playground.path = path)}>
        <i>{path.split('/').at(-1)}</i>
      </button>
    {/if}
    {#if !fixed}<button aria-label="New file" title="New file" onclick={add}>+</button>{/if}
  </nav>
  {#if !fixed}
    <select aria-label="Target" title="What the code is meant to run in" bind:value={playground.target}>
      {#each TARGET_CHOICES as choice (choice)}
        <option value={choice}>
          {choice === 'auto' && playground.guessedTarget ? `auto: ${playground.guessedTarget}` : choice}
        </option>
      {/each}
    </select>
  {/if}
  {#if playground.verifying.busy}
    <button onclick={() => playground.verifying.cancel()}>Stop</button>
  {/if}
  <button class="primary" title="Ctrl+Enter or ⌘+Enter" onclick={() => playground.verify()}>Verify</button>
</div>
<Notice text={change.error} />

<style>
  .close {
    margin-left: -10px;
    padding: 0 6px;
  }
</style>
