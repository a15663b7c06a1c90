<script lang="ts">
  import type { RecordedResult } from '../../session/format.ts';
  import FindingCard from '../parts/FindingCard.svelte';
  import VerdictBanner from '../parts/VerdictBanner.svelte';
  import type { Playground } from '../state/playground.svelte.ts';

  let {
    playground,
    recorded,
    verdictOnly,
  }: { playground: Playground; recorded: RecordedResult; verdictOnly?: boolean } = $props();
  const { path, verdict, versions, findings, stdout } = $derived(recorded);
  const isOwn = $derived(recorded.isOwn ?? !playground.isForeign);
  const subject = $derived(versions?.length ? `${path} with ${versions.join(', ')}` : path);
</script>

<VerdictBanner
  {verdict}
  recorded
  detail={isOwn
    ? `This is your last result for ${subject}. Press Verify to run it again.`
    : `This result for ${subject} came with the session, and has not been checked here. Press Verify.`}
/>
{#if !verdictOnly}
  {#each findings as finding, at (at)}<FindingCard {finding} />{/each}
  {#if stdout}<pre class="card well">{stdout}</pre>{/if}
{/if}
