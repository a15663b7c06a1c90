<script lang="ts">
  import Notice from '../parts/Notice.svelte';
  import type { Playground } from '../state/playground.svelte.ts';
  import PackageRow from './PackageRow.svelte';

  let { playground }: { playground: Playground } = $props();
  const { installing, progress } = $derived(playground);
  let wanted = $state('');

  async function add(event: Event) {
    event.preventDefault();
    const asked = wanted;
    if (asked.trim() && (await playground.install([asked])) && wanted === asked) wanted = '';
  }
</script>

<section class="stack" aria-label="Packages">
  <h3>Packages</h3>
  <form class="row" onsubmit={add}>
    <!-- A text area, because an input would join the lines of a pasted package.json or of several commands. -->
    <textarea
      class="grow"
      rows="1"
      aria-label="Package to add"
      placeholder="name@version"
      spellcheck="false"
      bind:value={wanted}
      onkeydown={(event) => event.key === 'Enter' && !event.shiftKey && add(event)}></textarea>
    <button>Add</button>
  </form>
  {#if installing.busy}
    <div class="row" role="status">
      <div class="grow">
        <progress aria-label="Installing" value={progress?.done ?? 0} max={progress?.total ?? 1}></progress>
        <p class="soft clipped">
          {progress ? `${progress.done} of ${progress.total}: ${progress.current}` : 'Resolving…'}
        </p>
      </div>
      <button onclick={() => installing.cancel()}>Cancel</button>
    </div>
  {/if}
  <Notice text={installing.error} />
  {#if !installing.busy && playground.wanted.length > playground.dependencies.length}
    <div class="card stack">
      <p class="soft">Not installed: {playground.wanted.join(', ')}</p>
      <div class="row">
        <button onclick={() => playground.restore()}>Try again</button>
        <button onclick={() => playground.forgetPackages()}>Go on without</button>
      </div>
    </div>
  {/if}
  <Notice tone="warning" text={installing.value?.warnings?.join('\n')} />
  {#each playground.dependencies as dependency (dependency.name)}
    <PackageRow {playground} {dependency} />
  {/each}
</section>

<style>
  textarea {
    resize: none;
    field-sizing: content;
    max-height: 9em;
  }
</style>
