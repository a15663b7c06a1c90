import type { ModelMessage } from 'ai';
import { clip } from '../core/text.ts';
import type { Dependency } from '../packages/installer.ts';
import { callsOf, ofType, type AgentEvent, type EventOf } from './events.ts';
import { offeredTools } from './offered-tools.ts';
import { isSentBack } from './progress.ts';
import {
  afterPlan,
  askForCode,
  askForPlan,
  instructions,
  outdated,
  refutation,
  standing,
  undone,
} from './prompts.ts';
import type { Style } from './styles/style.ts';
import { CHARS_PER_TOKEN, estimateTokens } from './tokens.ts';

/** What an old observation is compacted to, and the most that a new one may take. */
const [COMPACT_CHARS, FULL_CHARS] = [240, 8000];
/** Even a large context is not filled: every turn pays for all of it again. */
const [MOST_TOKENS, WHOLE_STEPS] = [24_000, 8];
/** So that a turn costs the same however long the conversation has been. */
const RECALLED_EVENTS = 120;

export interface PromptOptions {
  purpose: 'act' | 'plan';
  style: Style;
  contextTokens: number;
  dependencies: Dependency[];
}

/** A piece of the conversation that is kept or forgotten as a whole, with its long texts cut to `chars`. */
type Memory = (chars: number) => ModelMessage[];

const user = (content: string): ModelMessage => ({ role: 'user', content });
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

function memoriesOf(whole: AgentEvent[], { style, dependencies }: PromptOptions) {
  const now = new Map(dependencies.map(({ name, version }) => [name, version]));
  const changed = (versions: string[][]) =>
    versions.find(([name, version]) => now.get(name!) !== version)?.join('@');
  const current = ofType(whole, 'task').at(-1);
  const plan = ofType(whole, 'reply').findLast(
    ({ purpose, traceId }) => purpose === 'plan' && traceId === current?.traceId,
  );

  const log = whole.filter(
    (event, at) => at >= whole.length - RECALLED_EVENTS || event === current || event === plan,
  );

  function observed({ observation, versions }: EventOf<'call'>, chars: number) {
    const old = changed(Object.entries(versions));
    return old ? outdated(old) : clip(JSON.stringify(observation, forModel), chars);
  }

  function step(reply: EventOf<'reply'>): Memory | undefined {
    const calls = callsOf(log, reply);
    if (!calls.length) return undefined;
    return (chars) => {
      const actions = reply.actions
        .slice(0, calls.length)
        .map((action) => ({ ...action, input: clipped(action.input, chars) }));
      const observations = calls.map((call) => observed(call, Math.max(COMPACT_CHARS, chars / calls.length)));
      return style.recall({ ...reply, text: clip(reply.text, chars), actions }, observations);
    };
  }

  function answer(verdict: EventOf<'verdict'>, at: number): Memory {
    const { text } = ofType(log.slice(0, at), 'reply').at(-1) ?? { text: verdict.code };
    const old = changed(verdict.versions.map((spec) => spec.split(/(?!^)@/)));
    const isOpen =
      verdict.traceId === current?.traceId && isSentBack(log.slice(log.indexOf(current)), verdict);
    const note = isOpen
      ? verdict.code
        ? refutation(verdict.findings)
        : askForCode
      : old
        ? outdated(old)
        : standing(verdict);
    // The prose around refuted code is wrong too, and a model that reads it again tends to repeat it.
    const said = isOpen && verdict.code ? `\`\`\`ts\n${verdict.code}\n\`\`\`` : text;
    return (chars) => [assistant(clip(said, chars * 2)), user(clip(note, chars))];
  }

  return log.flatMap((event, at): { recall: Memory; pinned?: boolean }[] => {
    if (event.type === 'task')
      return [{ recall: (chars) => [user(clip(event.text, chars * 2))], pinned: event === current }];
    if (event === plan)
      return [{ recall: (chars) => [assistant(clip(plan.text, chars)), user(afterPlan)], pinned: true }];
    const recall =
      (event.type === 'verdict' && answer(event, at)) ||
      (event.type === 'reply' && step(event)) ||
      (event.type === 'undo' && (() => [user(undone)]));
    return recall ? [{ recall }] : [];
  });
}

/** Many chat templates want the roles to alternate, starting with the user. */
function alternating(messages: ModelMessage[]) {
  const merged: ModelMessage[] = [];
  for (const message of messages.slice(messages.findIndex(({ role }) => role === 'user'))) {
    if (message.role === 'user' && merged.at(-1)?.role === 'user')
      merged.push(user(`${merged.pop()!.content}\n\n${message.content}`));
    else merged.push(message);
  }
  return merged;
}

/** The task and its plan always stay. The rest is taken newest first: whole, then compacted, then not at all. */
function fittedTo(room: number, memories: ReturnType<typeof memoriesOf>) {
  const share = (part: number) => Math.floor(room * part * CHARS_PER_TOKEN);
  const kept = memories.map(({ recall, pinned }) => (pinned ? recall(share(0.2)) : []));
  let left = room - estimateTokens(kept);
  let age = 0;
  for (const [at, { recall, pinned }] of [...memories.entries()].reverse()) {
    if (pinned) continue;
    // The newest is what the model must act on, so it is cut no more than it has to be.
    const sizes = age
      ? age < WHOLE_STEPS
        ? [FULL_CHARS]
        : []
      : [FULL_CHARS, ...[0.6, 0.4, 0.25, 0.12].map(share)];
    const fitting = [...sizes.map((chars) => Math.min(chars, FULL_CHARS)), COMPACT_CHARS]
      .map(recall)
      .find((messages) => estimateTokens(messages) <= left);
    if (!fitting) break;
    kept[at] = fitting;
    left -= estimateTokens(fitting);
    age++;
  }
  return kept.flat();
}

/** The next request, read from the log and fitted to the model's context. */
export function promptFor(log: AgentEvent[], options: PromptOptions) {
  const { purpose, style, contextTokens, dependencies } = options;
  const offered = offeredTools(contextTokens);
  const { instructions: usage, ...offer } = style.offer(offered);
  const system = [instructions(dependencies), usage].filter(Boolean).join('\n');
  const last = purpose === 'plan' ? [user(askForPlan(log))] : [];
  const maxOutputTokens = Math.min(8192, contextTokens >> 2);
  const fixed = estimateTokens([system, last, offer.tools && offered]);
  const room = Math.min(MOST_TOKENS, contextTokens - maxOutputTokens - fixed);
  const messages = alternating([...fittedTo(room, memoriesOf(log, options)), ...last]);
  const { content } = messages.at(-1)!;
  return {
    request: {
      system,
      messages,
      maxOutputTokens,
      ...offer,
      ...(purpose === 'plan' && offer.tools && { toolChoice: 'none' as const }),
    },
    tokens: fixed + estimateTokens(messages),
    lastMessage:
      typeof content === 'string'
        ? content
        : JSON.stringify(content.map((part) => 'output' in part && part.output)),
  };
}

export type Prompt = ReturnType<typeof promptFor>;
