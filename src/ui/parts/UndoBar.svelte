<script lang="ts">
  import type { UndoStack } from '../state/undo.svelte.ts';
  import { onSingleClick } from './input-guards.ts';
  import Notice from './Notice.svelte';

  let { undos }: { undos: UndoStack } = $props();
</script>

{#if undos.latest}
  <section class="card stack" aria-label="Last change">
    <div class="row">
      <p class="grow" role="status">{undos.latest.text}</p>
      <button onclick={onSingleClick(() => undos.undo())}>{undos.undoing.busy ? 'Undoing…' : 'Undo'}</button>
      <button class="link" onclick={() => undos.dismiss()}>Dismiss</button>
    </div>
    <Notice text={undos.undoing.error} />
  </section>
{/if}

<style>
  section {
    position: fixed;
    z-index: 10;
    inset: auto 12px 12px;
    width: fit-content;
    max-width: min(560px, 100vw - 24px);
    margin: auto;
    box-shadow: 0 4px 18px #0003;
  }
  /* Over the code, where it hides no result. */
  @media (width >= 1000px) {
    section {
      inset-inline: var(--side) calc(100% - var(--side) - var(--code));
      max-width: calc(var(--code) - 24px);
    }
  }
</style>
