<script lang="ts">
  import type { Snippet } from 'svelte';

  let { title, onClose, children }: { title: string; onClose: () => void; children: Snippet } = $props();
  let element: HTMLDialogElement;
</script>

<dialog
  class="stack wide"
  aria-label={title}
  onclose={onClose}
  bind:this={element}
  {@attach (dialog) => dialog.showModal()}
>
  <div class="row">
    <h2 class="grow">{title}</h2>
    <button onclick={() => element.close()}>Close</button>
  </div>
  {@render children()}
</dialog>

<style>
  dialog {
    width: min(600px, 100vw - 24px);
    margin: auto;
    padding: 20px;
    border: 1px solid var(--line);
    border-radius: 12px;
    color: inherit;
    background: var(--paper);
  }
  dialog::backdrop {
    background: #0007;
  }
</style>
