<script lang="ts">
  import Notice from '../parts/Notice.svelte';
  import type { Playground } from '../state/playground.svelte.ts';

  let { playground }: { playground: Playground } = $props();
</script>

<!-- A preview runs code, so it exists only while the user has chosen to look at it. -->
{#if playground.panel === 'Preview' && playground.language === 'python'}
  <div class="empty">
    <p>A preview shows a component or a page. Python has neither, and what it prints is under Result.</p>
  </div>
{:else if playground.panel === 'Preview'}
  {#await import('./LivePreview.svelte') then { default: LivePreview }}
    <LivePreview {playground} />
  {:catch}
    <Notice text="The preview could not be downloaded. Check the connection, and open this tab again." />
  {/await}
{/if}
