<script lang="ts">
  import { ofType, type AgentEvent } from '../../agent/events.ts';
  import { hasFailed } from '../../agent/progress.ts';
  import { estimateTokens } from '../../agent/tokens.ts';
  import FindingCard from '../parts/FindingCard.svelte';
  import Markdown from '../parts/Markdown.svelte';
  import Notice from '../parts/Notice.svelte';
  import VerdictBanner from '../parts/VerdictBanner.svelte';
  import { duration } from './duration.ts';
  import StepCard, { gistOf } from './StepCard.svelte';

  interface Props {
    event: AgentEvent;
    /** Those of its task. */
    events: AgentEvent[];
    /** The verdict was not reached on this page. */
    recorded: boolean;
    onOpen(code: string): void;
  }
  let { event, events, recorded, onOpen }: Props = $props();
  const replies = $derived(ofType(events, 'reply'));
</script>

{#if event.type === 'reply'}
  {const { purpose, actions, tokens, text } = $derived(event)}
  {const isAnswer = $derived(purpose === 'act' && !actions.length)}
  {const isJudged = $derived(events.slice(events.indexOf(event)).some(({ type }) => type === 'verdict'))}
  <StepCard
    title={purpose === 'plan'
      ? event === replies[0]
        ? 'Plan'
        : 'Revised plan'
      : isAnswer
        ? 'Answer'
        : 'Model'}
    gist={isAnswer && !isJudged ? 'not verified yet' : actions.map(({ tool }) => tool).join(', ')}
    cost="{duration(event.ms)} · {tokens.estimated ? '~' : ''}{tokens.input} in, {tokens.output} out"
    step={event}
    input={event.prompt}
    output={actions.length ? actions.map(({ tool, input }) => ({ tool, input })) : undefined}
  >
    {#if text}<Markdown {text} />{/if}
  </StepCard>
{:else if event.type === 'call'}
  {const { observation, parentId } = $derived(event)}
  <StepCard
    title={event.tool || 'unreadable'}
    gist={gistOf(event)}
    failed={hasFailed(event)}
    nested={!replies.some(({ spanId }) => spanId === parentId)}
    cost="{duration(event.ms)} · ~{estimateTokens(observation)} tokens"
    step={event}
    input={event.input}
    output={observation}
  />
{:else if event.type === 'verdict'}
  {const { verdict, versions, findings, code, stdout } = $derived(event)}
  {#if event === ofType(events, 'verdict').at(-1)}
    <VerdictBanner
      {verdict}
      {recorded}
      detail={code
        ? `The code in this answer, with ${versions.join(', ') || 'no packages'}.`
        : 'This answer has no code.'}
    />
    {#each code ? findings : [] as finding, at (at)}<FindingCard {finding} />{/each}
    {#if stdout}<pre class="card well">{stdout}</pre>{/if}
    {#if code}<div><button onclick={() => onOpen(code)}>Open in the editor</button></div>{/if}
  {:else}
    <Notice tone="refuted" text="That answer was {verdict}, and sent back. {findings[0]?.message ?? ''}" />
  {/if}
{:else if event.type === 'approval'}
  <p class="soft">{event.granted ? 'Allowed' : 'Denied'}: {event.question}</p>
{:else if event.type === 'retry'}
  <p class="soft">{event.why} Trying again after {duration(event.waitMs)}.</p>
{:else if event.type === 'undo'}
  <p class="soft">
    Undone{event.kept.length ? `, except what has changed since: ${event.kept.join(', ')}` : ''}.
  </p>
{:else if event.type === 'end'}
  <Notice
    tone={event.stopReason.startsWith('model-') ? 'error' : 'warning'}
    text={event.stopReason === 'stopped' ? 'Stopped.' : event.message}
  />
{/if}
