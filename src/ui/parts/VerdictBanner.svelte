<script lang="ts">
  import type { Verdict } from '../../verify/finding.ts';

  interface Props {
    verdict: Verdict;
    detail: string;
    recorded?: boolean;
    /** What has changed since the verdict was reached. It is then shown in no verdict's colour. */
    change?: string;
  }
  let { verdict, detail, recorded, change }: Props = $props();
  const WORDS = {
    verified: ['✓', 'Verified'],
    refuted: ['✕', 'Refuted'],
    unverified: ['?', 'Could not verify'],
  };
</script>

<div class={['banner', change ? 'stale' : verdict, { recorded }]} role="status">
  <span aria-hidden="true">{change ? '↻' : WORDS[verdict][0]}</span>
  <div>
    {#if change}
      <h2>Out of date</h2>
      <p>{change} since this result, so it may no longer hold. Run it again.</p>
      <p class="soft">It was {verdict}: {detail}</p>
    {:else}
      <h2>{recorded ? `Recorded as ${verdict}` : WORDS[verdict][1]}</h2>
      <p>{detail}</p>
    {/if}
  </div>
</div>

<style>
  .banner {
    display: flex;
    gap: 12px;
    align-items: center;
    padding: 14px;
    border-radius: 10px;
    background: color-mix(in srgb, var(--tone) 10%, transparent);
  }
  .stale {
    --tone: var(--soft);
  }
  .recorded {
    border: 1px dashed var(--tone);
    background: none;
  }
  span {
    flex: none;
    width: 36px;
    line-height: 36px;
    border-radius: 50%;
    font-size: 18px;
    font-weight: 700;
    text-align: center;
    color: var(--paper);
    background: var(--tone);
  }
  h2 {
    font-size: 20px;
    line-height: 1.25;
    color: var(--tone);
  }
</style>
