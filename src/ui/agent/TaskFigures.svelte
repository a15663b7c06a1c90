<script lang="ts">
  import { ofType, type AgentEvent } from '../../agent/events.ts';
  import { figuresOf } from '../../agent/figures.ts';
  import { plural } from '../../core/text.ts';
  import Notice from '../parts/Notice.svelte';
  import { duration } from './duration.ts';

  let { events }: { events: AgentEvent[] } = $props();
  const figures = $derived(figuresOf(events));
  const parts = $derived([
    ofType(events, 'end').at(-1)?.stopReason,
    plural(figures.turns, 'turn'),
    `${figures.estimated ? '~' : ''}${figures.inputTokens + figures.outputTokens} tokens`,
    duration(figures.ms),
    figures.calls && plural(figures.calls, 'call'),
    figures.medianToolMs !== undefined && `median ${duration(figures.medianToolMs)} a call`,
    figures.calls && `${Math.round(figures.violationRate * 100)}% of calls malformed`,
    `${plural(figures.inventionsCaught, 'invention')} caught`,
  ]);
</script>

<Notice tone="warning" text={figures.warning} />
{#if figures.turns}<p class="soft">{parts.filter(Boolean).join(' · ')}</p>{/if}
