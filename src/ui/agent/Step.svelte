<script lang="ts">
  import { answerOf, BY_LOOP, ofType, type AgentEvent } from '../../agent/events.ts';
  import { hasFailed, isAnswer } from '../../agent/progress.ts';
  import { estimateTokens } from '../../agent/tokens.ts';
  import { pinsAmong } from '../../agent/versions.ts';
  import Markdown from '../parts/Markdown.svelte';
  import Notice from '../parts/Notice.svelte';
  import AnswerVerdict from './AnswerVerdict.svelte';
  import { duration } from './duration.ts';
  import { forEditor } from './for-editor.ts';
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
  {const isJudged = $derived(events.slice(events.indexOf(event)).some(({ type }) => type === 'verdict'))}
  <StepCard
    title={purpose === 'plan'
      ? event === replies[0]
        ? 'Plan'
        : 'Revised plan'
      : isAnswer(event)
        ? 'Answer'
        : 'Model'}
    gist={event.isCut
      ? 'cut off at its limit of tokens, and not used'
      : isAnswer(event) && !isJudged
        ? 'not verified yet'
        : actions.map(({ tool }) => tool).join(', ')}
    cost="{duration(event.ms)} · {tokens.estimated ? '~' : ''}{tokens.input} in, {tokens.output} out"
    step={event}
    input={event.prompt}
    output={actions.length ? actions.map(({ tool, input }) => ({ tool, input })) : undefined}
  >
    {#if text}<Markdown {text} />{/if}
    {#if !isAnswer(event) && /`|\w\(/.test(text)}<p class="soft">No code in this step was checked.</p>{/if}
  </StepCard>
{:else if event.type === 'call'}
  {const { observation, parentId } = $derived(event)}
  <StepCard
    title={event.tool || 'unreadable'}
    gist={gistOf(event)}
    failed={hasFailed(event)}
    nested={parentId !== BY_LOOP && !replies.some(({ spanId }) => spanId === parentId)}
    cost="{duration(event.ms)} · ~{estimateTokens(observation)} tokens"
    step={event}
    input={event.input}
    output={observation}
  />
{:else if event.type === 'verdict'}
  {const later = $derived(events.slice(events.indexOf(event) + 1))}
  {#if later.some(({ type }) => type === 'verdict')}
    {const reason = $derived(event.findings[0]?.message ?? '')}
    <Notice tone="refuted" text="That answer was {event.verdict}, and sent back. {reason}" />
  {:else}
    <AnswerVerdict {event} {recorded} onOpen={async () => onOpen(await forEditor(answerOf(events, event)))} />
  {/if}
{:else if event.type === 'briefing'}
  <StepCard
    title="Looked up"
    gist={pinsAmong(event.versions).join(', ')}
    cost="{duration(event.ms)} · ~{estimateTokens(event.text)} tokens"
    step={event}
    input="The API that bears on the task, which the model is shown."
    output={event.text}
  />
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
