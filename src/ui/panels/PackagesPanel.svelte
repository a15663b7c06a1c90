<script lang="ts">
  import { plural } from '../../core/text.ts';
  import type { Playground } from '../state/playground.svelte.ts';
  import PackageProblems from './PackageProblems.svelte';
  import PackageRow from './PackageRow.svelte';

  let { playground }: { playground: Playground } = $props();
  const { packages } = $derived(playground);
  const { progress, waitingCount } = $derived(packages);
  let wanted = $state('');
  /** It follows the open file until the user chooses. */
  let language = $derived(playground.language);

  async function add(event: Event) {
    event.preventDefault();
    const asked = wanted;
    if (!asked.trim()) return;
    // The field is free for the next package at once, and gets this one back if it needs mending.
    wanted = '';
    if (!(await packages.install([asked], language))) wanted ||= asked;
  }
</script>

<section class="stack" aria-label="Packages">
  <div class="row">
    <h3 class="grow">Packages</h3>
    <select aria-label="Kind to add" title="Where a name is looked up" bind:value={language}>
      <option value="typescript">npm</option>
      <option value="python">Python</option>
    </select>
  </div>
  <form class="row" onsubmit={add}>
    <!-- A text area, because an input would join the lines of a pasted package.json or of several commands. -->
    <textarea
      class="grow"
      rows="1"
      aria-label="Package to add"
      placeholder={language === 'python' ? 'name==version' : 'name@version'}
      spellcheck="false"
      bind:value={wanted}
      onkeydown={(event) => event.key === 'Enter' && !event.shiftKey && add(event)}></textarea>
    <button>Add</button>
  </form>
  {#if packages.busy}
    <div class="row" role="status">
      <div class="grow">
        <progress aria-label="Installing" value={progress?.done ?? 0} max={progress?.total ?? 1}></progress>
        <p class="soft clipped">
          {progress ? `${progress.done} of ${progress.total}: ${progress.current}` : 'Finding the versions…'}
        </p>
        {#if waitingCount}<p class="soft">{plural(waitingCount, 'more change')} waiting</p>{/if}
      </div>
      <button onclick={() => packages.cancel()}>Cancel</button>
    </div>
  {/if}
  <PackageProblems {playground} />
  {#each playground.dependencies as dependency (dependency.language + dependency.name)}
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
