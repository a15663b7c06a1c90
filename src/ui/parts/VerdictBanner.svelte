<script lang="ts">
  import type { Verdict } from '../../verify/finding.ts';

  let { verdict, detail, recorded }: { verdict: Verdict; detail: string; recorded?: boolean } = $props();
  const WORDS = {
    verified: ['✓', 'Verified'],
    refuted: ['✕', 'Refuted'],
    unverified: ['?', 'Could not verify'],
  };
</script>

<div class={['banner', verdict, { recorded }]} role="status">
  <span aria-hidden="true">{WORDS[verdict][0]}</span>
  <div>
    <h2>{recorded ? `Recorded as ${verdict}` : WORDS[verdict][1]}</h2>
    <p>{detail}</p>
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
