<script lang="ts">
  import { isPythonFile } from '../../core/language.ts';
  import { TARGET_CHOICES } from '../../symbols/project.ts';
  import { onSingleClick } from '../parts/input-guards.ts';
  import Notice from '../parts/Notice.svelte';
  import { Operation } from '../state/operation.svelte.ts';
  import type { Playground } from '../state/playground.svelte.ts';

  let { playground, fixed }: { playground: Playground; fixed?: boolean } = $props();
  const { files } = $derived(playground);
  const paths = $derived(Object.keys(playground.setting.files));
  const change = new Operation();

  function add() {
    const name = prompt(
      'Name of the new file. End it with .py for Python.',
      files.freeName(playground.language === 'python' ? 'util.py' : 'util.ts'),
    )?.trim();
    if (name) void change.start(async () => files.open(name));
  }

  function rename(path: string) {
    const imports = isPythonFile(path) ? 'stay as they are' : 'are updated';
    const name = !fixed && prompt(`New name for ${path}. Imports of it ${imports}.`, path)?.trim();
    if (name) void change.start(() => files.rename(path, name));
  }

  const intoView = (element: HTMLElement) => {
    const tabs = element.parentElement!;
    const [own, all] = [element.getBoundingClientRect(), tabs.getBoundingClientRect()];
    // `scrollIntoView` would also move the page, and the page around an embed.
    tabs.scrollBy({ top: Math.min(own.top - all.top, Math.max(own.bottom - all.bottom, 0)) });
  };
</script>

<div class="bar">
  <nav class="tabs" aria-label="Files">
    {#each paths as path (path)}
      {const isOpen = $derived(path === playground.path)}
      <span class="tab" {@attach isOpen && intoView}>
        <button
          aria-current={isOpen}
          onclick={() => (playground.path = path)}
          ondblclick={() => rename(path)}
        >
          {path}
        </button>
        {#if isOpen && !fixed}
          <button class="small" aria-label="Rename {path}" title="Rename" onclick={() => rename(path)}>
            ✎
          </button>
          {#if paths.length > 1}
            <button
              class="small"
              aria-label="Delete {path}"
              title="Delete"
              onclick={onSingleClick(() => files.delete(path))}
            >
              ×
            </button>
          {/if}
        {/if}
      </span>
    {/each}
    {#if playground.packageFile}
      {const { path } = $derived(playground.packageFile)}
      {const name = $derived(path.split('/').at(-1))}
      <span class="tab" {@attach path === playground.path && intoView}>
        <button title={path} aria-current={path === playground.path} onclick={() => (playground.path = path)}>
          <i>{name}</i>
        </button>
        <button
          class="small"
          aria-label="Close the definition"
          title="Close"
          onclick={onSingleClick(() => playground.closePackageFile())}
        >
          ×
        </button>
      </span>
    {/if}
  </nav>
  {#if !fixed}<button class="add" aria-label="New file" title="New file" onclick={add}>+</button>{/if}
  {#if !fixed && playground.language === 'typescript'}
    <select aria-label="Target" title="What the code is meant to run in" bind:value={playground.target}>
      {#each TARGET_CHOICES as choice (choice)}
        <option value={choice}>
          {choice === 'auto' && playground.guessedTarget ? `auto: ${playground.guessedTarget}` : choice}
        </option>
      {/each}
    </select>
  {/if}
  {#if playground.verifying.busy}
    <button onclick={() => playground.verifying.stop()}>Stop</button>
  {/if}
  <button class="primary" title="Ctrl+Enter or ⌘+Enter" onclick={() => playground.verify()}>Verify</button>
</div>
<Notice text={change.error} />

<style>
  /* Tabs that do not fit beside the buttons get rows of their own, so that none is out of sight. */
  .bar {
    flex-wrap: wrap-reverse;
    justify-content: end;
    row-gap: 0;
    height: auto;
  }
  .bar > :not(nav) {
    margin-block: 5px;
  }
  .bar > nav {
    flex: auto;
    flex-wrap: wrap;
    max-height: 90px;
  }
  .tab {
    display: flex;
    flex: none;
    min-height: 36px;
  }
  .small {
    padding: 0 6px;
  }
  .tab > :first-child:not(:last-child) {
    padding-right: 4px;
  }
  .add {
    padding-inline: 8px;
  }
</style>
