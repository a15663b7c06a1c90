import { isError, type Finding, type Verdict } from '../verify/finding.ts';
import { callsOf, ofType, type Action, type AgentEvent, type EventOf } from './events.ts';
import type { AskSettings } from './options.ts';

// What a task does next follows from its events alone, which is why it can resume from any of them.

export type StopReason =
  | 'answered'
  | 'needs-answer'
  | 'turn-limit'
  | 'token-limit'
  | 'time-limit'
  | 'repeating'
  | 'stopped'
  | 'model-unavailable'
  | 'model-error'
  | 'invalid-input';

export interface Ending {
  stopReason: StopReason;
  message?: string;
}

export type Step =
  | { do: 'call'; action: Action; reply: EventOf<'reply'> }
  | { do: 'verify'; answer: string }
  | { do: 'act' | 'plan' }
  | ({ do: 'end' } & Ending);

const REFUSED_REPEATS = 4;
const SAME_ANSWERS = 4;
const CUT_REPLIES = 3;
const PLANS = 4;

/** A task that ended and was taken up again has a new budget. One cut off by a reload keeps its old one. */
export const sinceLastEnd = (events: AgentEvent[]) =>
  events.slice(events.findLastIndex(({ type }) => type === 'end') + 1);

const tokensOf = (events: AgentEvent[]) =>
  ofType(events, 'reply').reduce((sum, { tokens }) => sum + tokens.input + tokens.output, 0);

/** The time of a task. Where it ended, that is known whole; else it is that of the finished steps and failed attempts. */
export function workMsOf(events: AgentEvent[]) {
  // The calls within a code action are part of its time.
  const calls = new Set(ofType(events, 'call').map(({ spanId }) => spanId));
  let [ended, open] = [0, 0];
  for (const event of events) {
    if (event.type === 'end') [ended, open] = [ended + (event.workedMs ?? open), 0];
    else if (event.type === 'retry') open += event.waitMs + (event.lostMs ?? 0);
    else if ('ms' in event && !(event.type === 'call' && calls.has(event.parentId))) open += event.ms;
  }
  return ended + open;
}

/** Whether the model can do something about a finding. It can do nothing about a gap in the runtime. */
export const isMendable = (found: Finding) => isError(found) || found.kind === 'not-installed';

const goesBack = ({ findings }: EventOf<'verdict'>) => findings.some(isMendable);

const printedNothing = ({ verdict, stdout }: EventOf<'verdict'>) => verdict === 'verified' && stdout === '';

const asksToPrint = (events: AgentEvent[]) => /\bprint/i.test(ofType(events, 'task')[0]?.text ?? '');

/**
 * Whether the model is asked to answer again. It always is after a mistake. It is once after a program that prints
 * nothing although its task says to, and once if it calls tools in text and gave up in prose after a failed call.
 */
export const isSentBack = (events: AgentEvent[], verdict: EventOf<'verdict'>) =>
  goesBack(verdict) ||
  (printedNothing(verdict) &&
    asksToPrint(events) &&
    ofType(events, 'verdict').find(printedNothing) === verdict) ||
  (!verdict.code &&
    ofType(events, 'task')[0]?.style !== 'native' &&
    ofType(events, 'verdict').find(({ code }) => !code) === verdict &&
    events.some(hasFailed));

export function hasFailed(event: AgentEvent) {
  if (event.type === 'verdict') return goesBack(event);
  if (event.type !== 'call') return false;
  if (!event.observation.ok) return true;
  const { verdict, exitCode = 0 } = event.observation.value as {
    verdict?: Verdict;
    exitCode?: number | null;
  };
  return verdict === 'refuted' || exitCode !== 0;
}

function limitReached(events: AgentEvent[], { maxTurns, maxTokens }: AskSettings): Ending | undefined {
  if (ofType(events, 'reply').length >= maxTurns)
    return { stopReason: 'turn-limit', message: `Stopped at the limit of ${maxTurns} turns.` };
  if (tokensOf(events) >= maxTokens)
    return { stopReason: 'token-limit', message: `Stopped at the limit of ${maxTokens} tokens.` };
  if (ofType(events, 'reply').filter(({ isCut }) => isCut).length >= CUT_REPLIES)
    return {
      stopReason: 'token-limit',
      message: `Stopped, because ${CUT_REPLIES} replies were cut off at their limit of tokens. Give the model a larger context, or ask for less.`,
    };
  const repeats = ofType(events, 'call').filter(
    ({ observation }) => !observation.ok && observation.code === 'REPEATED_CALL',
  );
  const answers = ofType(events, 'verdict').map(({ code }) => code);
  if (
    repeats.length >= REFUSED_REPEATS ||
    answers.filter((code) => code === answers.at(-1)).length >= SAME_ANSWERS
  )
    return { stopReason: 'repeating', message: 'Stopped, because the model kept repeating itself.' };
}

function needsPlan(events: AgentEvent[]) {
  const plans = ofType(events, 'reply').filter(({ purpose, isCut }) => purpose === 'plan' && !isCut);
  return (
    !plans.length || (plans.length < PLANS && events.slice(events.indexOf(plans.at(-1)!)).some(hasFailed))
  );
}

/** The question that nobody was there to answer. */
function openQuestion(events: AgentEvent[]) {
  const asked = ofType(events, 'call').find(
    ({ tool, observation }) => tool === 'ask_user' && observation.ok && !('answer' in observation.value),
  );
  return (asked?.input as { question: string } | undefined)?.question;
}

export const isAnswer = ({ purpose, actions, isCut }: EventOf<'reply'>) =>
  purpose === 'act' && !actions.length && !isCut;

/** `events` are those of one task. */
export function nextStep(events: AgentEvent[], settings: AskSettings): Step {
  const recent = sinceLastEnd(events);
  const question = openQuestion(recent);
  if (question) return { do: 'end', stopReason: 'needs-answer', message: question };

  const reply = ofType(events, 'reply').at(-1);
  const action = reply?.actions[callsOf(events, reply).length];
  if (action) return { do: 'call', action, reply: reply! };

  const limit = limitReached(recent, settings);
  if (reply && isAnswer(reply)) {
    const [verdict] = ofType(events.slice(events.indexOf(reply)), 'verdict');
    if (!verdict) return { do: 'verify', answer: reply.text };
    // A refuted answer is still an answer, and its verdict says what it is worth.
    if (!isSentBack(events, verdict)) return { do: 'end', stopReason: 'answered' };
    if (limit) return { do: 'end', stopReason: 'answered', message: limit.message };
  }
  if (limit) return { do: 'end', ...limit };
  return { do: settings.strategy === 'plan' && needsPlan(events) ? 'plan' : 'act' };
}

/** Whether the task stopped short of an answer that stands, and can go on from its last finished step. */
export function canResume(events: AgentEvent[]) {
  const last = events.at(-1);
  if (last?.type !== 'end') return last !== undefined && last.type !== 'undo';
  const verdict = ofType(events, 'verdict').at(-1);
  return last.stopReason === 'answered'
    ? Boolean(verdict && goesBack(verdict))
    : last.stopReason !== 'needs-answer';
}
