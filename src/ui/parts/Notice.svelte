<script lang="ts">
  let { text, tone = 'error' }: { text?: string; tone?: 'error' | 'warning' | 'refuted' | 'verified' } =
    $props();
</script>

{#if text}<p class={tone} role={tone === 'error' ? 'alert' : 'note'}>{text}</p>{/if}

<style>
  p {
    padding: 7px 10px;
    border-radius: 6px;
    font-size: 13px;
    white-space: pre-line;
    color: var(--tone);
    background: color-mix(in srgb, var(--tone) 9%, transparent);
  }
</style>
