import type { ModelMessage } from 'ai';
import { clip } from '../core/text.ts';
import { pinOfPackage, type Package } from '../workspace/packages.ts';
import { answerOf, callsOf, ofType, tasksIn, type AgentEvent, type EventOf } from './events.ts';
import { COMPACT_CHARS, type Memory } from './fit-memories.ts';
import { languageOfTask } from './language.ts';
import type { Fit } from './models/fit.ts';
import { isSmall } from './offered-tools.ts';
import { isSentBack } from './progress.ts';
import {
  afterPlan,
  asked,
  inOtherLanguage,
  lesson,
  outdated,
  sendingBack,
  standing,
  undone,
  wasCut,
  WORDS,
} from './prompts.ts';
import type { Style } from './styles/style.ts';
import { pinsAmong } from './versions.ts';

/** Old events are let go in batches of this many, so that a turn costs the same however long the conversation is. */
const RECALLED_EVENTS = 80;

export interface Recalling {
  style: Style;
  fit: Fit;
  dependencies: Package[];
}

export const user = (content: string): ModelMessage => ({ role: 'user', content });
const assistant = (content: string): ModelMessage => ({ role: 'assistant', content });

/** These serve the editor, and tell a model nothing. */
const forModel = (key: string, value: unknown) =>
  /^(edits|endLine|endColumn|why)$/.test(key) ? undefined : value;

/** Long strings in an old call's input, such as a file's content, are compacted with its observation. */
const clipped = (input: unknown, chars: number): unknown =>
  input &&
  JSON.parse(JSON.stringify(input), (_key, value: unknown) =>
    typeof value === 'string' ? clip(value, chars) : value,
  );

/** What is signed must go back whole. Plain reasoning is cut like any other text. */
const reasoningOf = ({ reasoning }: EventOf<'reply'>, chars: number) =>
  reasoning?.map((part) => {
    const sent = part.providerOptions?.openaiCompatible;
    if (typeof sent?.reasoning_content !== 'string') return part;
    const openaiCompatible = { ...sent, reasoning_content: clip(sent.reasoning_content, chars * 4) };
    return { ...part, providerOptions: { openaiCompatible } };
  });

/** The log as the model is told it. */
export function memoriesOf(whole: AgentEvent[], { style, fit, dependencies }: Recalling) {
  const now = new Set(dependencies.map(pinOfPackage));
  const changed = (pins: string[]) => pins.find((pin) => !now.has(pin));
  const usual = languageOfTask(ofType(whole, 'task').slice(0, 1));
  const { task: current, events: own } = tasksIn(whole).at(-1)!;
  const plan = ofType(own, 'reply').findLast(({ purpose, isCut }) => purpose === 'plan' && !isCut);
  const pinned: unknown[] = [current, plan, ofType(own, 'briefing')[0]];
  const first = (Math.floor(whole.length / RECALLED_EVENTS) - 1) * RECALLED_EVENTS;
  const log = whole.filter((event, at) => at >= first || pinned.includes(event));

  const said = (reply: EventOf<'reply'>, text: string, chars: number) => ({
    text,
    reasoning: fit.staleReasoning === 'left-out' ? undefined : reasoningOf(reply, chars),
  });

  function observed({ observation, versions }: EventOf<'call'>, chars: number) {
    const old = changed(pinsAmong(versions));
    return old ? outdated(old) : clip(JSON.stringify(observation, forModel), chars);
  }

  function step(reply: EventOf<'reply'>): Memory | undefined {
    if (reply.isCut) return { recall: () => [user(wasCut)] };
    const calls = callsOf(log, reply);
    if (!calls.length) return undefined;
    return {
      recall(chars) {
        const actions = reply.actions
          .slice(0, calls.length)
          .map((action) => ({ ...action, input: clipped(action.input, chars) }));
        const observations = calls.map((call) =>
          observed(call, Math.max(COMPACT_CHARS, chars / calls.length)),
        );
        return style.recall({ ...said(reply, clip(reply.text, chars), chars), actions }, observations);
      },
    };
  }

  function answer(verdict: EventOf<'verdict'>): Memory | undefined {
    const reply = ofType(log.slice(0, log.indexOf(verdict)), 'reply').at(-1);
    if (!reply) return undefined;
    const text = answerOf(log, verdict);
    const old = changed(verdict.versions);
    const ofTask = whole.filter(({ traceId }) => traceId === verdict.traceId);
    const language = languageOfTask(ofTask);
    const wasSentBack =
      isSentBack(ofTask, verdict) && (ofTask[0] === current || verdict !== ofType(ofTask, 'verdict').at(-1));
    const note = wasSentBack ? sendingBack(text, verdict, language) : old ? outdated(old) : standing(verdict);
    const isRepeated = ofType(ofTask, 'verdict').find(({ code }) => code === verdict.code) !== verdict;
    if (
      wasSentBack &&
      verdict.verdict === 'refuted' &&
      ofTask[0] === current &&
      (isRepeated || isSmall(fit.contextTokens))
    )
      return { recall: (chars) => [user(clip(lesson(verdict.findings, current.text), chars))] };
    // The prose around refuted code is wrong too, and a model that reads it again tends to repeat it.
    const shown = wasSentBack && verdict.code ? `${WORDS[language].fence}\n${verdict.code}\n\`\`\`` : text;
    return {
      recall: (chars) => [
        ...style.recall({ ...said(reply, clip(shown, chars * 2), chars), actions: [] }, []),
        user(clip(note, chars)),
      ],
    };
  }

  function memoryOf(event: AgentEvent): Memory | undefined {
    const share = (size: number) => (pinned.includes(event) ? size : undefined);
    if (event.type === 'task') {
      const language = languageOfTask([event]);
      const reminder = language === usual ? [] : [user(inOtherLanguage(language))];
      return {
        recall: (chars) => [user(asked(clip(event.text, chars * 2), event.installed)), ...reminder],
        pinned: share(0.15),
      };
    }
    if (event.type === 'briefing') {
      const old = changed(pinsAmong(event.versions));
      return { recall: (chars) => [user(old ? outdated(old) : clip(event.text, chars))], pinned: share(0.4) };
    }
    if (event === plan)
      return { recall: (chars) => [assistant(clip(plan.text, chars)), user(afterPlan)], pinned: 0.1 };
    if (event.type === 'verdict') return answer(event);
    if (event.type === 'reply') return step(event);
    if (event.type === 'undo') return { recall: () => [user(undone)] };
  }

  // A model heeds most what it read last, so a task comes after its briefing.
  const briefingFor = ({ traceId }: AgentEvent) =>
    ofType(log, 'briefing').filter((each) => each.traceId === traceId);
  return log
    .flatMap((event): AgentEvent | AgentEvent[] =>
      event.type === 'task' ? [...briefingFor(event), event] : event.type === 'briefing' ? [] : event,
    )
    .flatMap((event) => memoryOf(event) ?? []);
}
