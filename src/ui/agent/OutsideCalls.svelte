<script lang="ts">
  import { hasFailed } from '../../agent/progress.ts';
  import type { Finding } from '../../verify/finding.ts';
  import Notice from '../parts/Notice.svelte';
  import type { Conversation } from '../state/conversation.svelte.ts';
  import { duration } from './duration.ts';
  import StepCard, { gistOf } from './StepCard.svelte';

  let { conversation }: { conversation: Conversation } = $props();
</script>

{#if conversation.outsideCalls.length}<h3>From an outside agent</h3>{/if}
{#each conversation.outsideCalls as call (call.spanId)}
  {const { tool, input, observation } = $derived(call)}
  {const { verdict, findings } = $derived(
    (observation.ok ? observation.value : {}) as { verdict?: string; findings?: Finding[] },
  )}
  <StepCard
    title={tool}
    gist={verdict ?? gistOf(call)}
    failed={hasFailed(call)}
    cost={duration(call.ms)}
    step={call}
    {input}
    output={observation}
  >
    <Notice tone="refuted" text={findings?.find(({ severity }) => severity === 'error')?.message} />
  </StepCard>
{/each}
