import { z } from 'zod';
import type { Observation } from '../tools/observation.ts';
import { storedFinding, storedVerdict } from '../verify/stored-finding.ts';

// The log of a conversation. The prompt, the transcript, the figures and the exports are all read from it, and it is
// stored in sessions and links, so these shapes are a permanent format: fields may be added, never changed.

export const STYLES = ['native', 'json', 'code'] as const;
export const STRATEGIES = ['step', 'plan'] as const;

/** The parent of a call that the loop made by itself. */
export const BY_LOOP = 'loop';

const providerOptions = z.record(z.string(), z.record(z.string(), z.json())).optional();

const action = z.object({
  id: z.string(),
  tool: z.string(),
  input: z.unknown().optional(),
  /** Why the model's text is no action, although it set out to be one. */
  unreadable: z.string().optional(),
  /** Gemini refuses a history without the signature that it put here. */
  providerOptions,
});
export type Action = z.infer<typeof action>;

const observation = z.union([
  z.object({ ok: z.literal(true), value: z.looseObject({}) }),
  z.object({ ok: z.literal(false), code: z.string(), message: z.string(), retryable: z.boolean() }),
]) as z.ZodType<Observation, Observation>;

/** What a call changed, so that it can be undone. An absent side means that the thing did not exist. */
const change = z.object({
  what: z.enum(['file', 'package']),
  name: z.string(),
  /** Of a package. Left out, it is npm's. */
  language: z.literal('python').optional(),
  before: z.string().optional(),
  after: z.string().optional(),
  /** Of a private package that was there before. It is found again by this, and never by its name. */
  integrity: z.string().optional(),
});
export type Change = z.infer<typeof change>;

/** One task is one trace. `at` is when the event ended, and `ms` leaves out any wait for the user. */
const stamp = { traceId: z.string(), at: z.number() };
const span = { ...stamp, spanId: z.string(), ms: z.number(), startedAt: z.number().optional() };

/** A stretch of an answer that may be code. Its lines count from 1, both ends included. */
const block = z.object({
  line: z.number(),
  endLine: z.number(),
  /** Its beginning. */
  text: z.string(),
  verdict: z.enum([...storedVerdict.options, 'not-checked']),
});
export type AnswerBlock = z.infer<typeof block>;

export const agentEvent = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('task'),
    ...stamp,
    text: z.string(),
    model: z.string(),
    style: z.enum(STYLES),
    strategy: z.enum(STRATEGIES),
    /** What it is to be answered in. Left out, it is TypeScript. */
    language: z.literal('python').optional(),
    /** As `name@version` or `name==version`, when the task began. */
    installed: z.array(z.string()).optional(),
  }),
  z.object({
    type: z.literal('briefing'),
    ...span,
    /** What the loop looked up for the task before it asked the model. */
    text: z.string(),
    versions: z.record(z.string(), z.string()),
  }),
  z.object({
    type: z.literal('reply'),
    ...span,
    purpose: z.enum(['act', 'plan']),
    /** The start of the last message that the model was sent. */
    prompt: z.string(),
    text: z.string(),
    actions: z.array(action),
    /** It reached the limit of tokens for one reply, so it is neither an action nor an answer. */
    isCut: z.boolean().optional(),
    reasoning: z.array(z.object({ text: z.string(), providerOptions })).optional(),
    tokens: z.object({ input: z.number(), output: z.number(), estimated: z.boolean().optional() }),
  }),
  z.object({
    type: z.literal('call'),
    ...span,
    /** The reply that asked for it, the code action that it was made from, or `BY_LOOP`. */
    parentId: z.string(),
    tool: z.string(),
    input: z.unknown().optional(),
    observation,
    /** The versions of the packages that it was about. */
    versions: z.record(z.string(), z.string()),
    changes: z.array(change).optional(),
  }),
  z.object({
    type: z.literal('verdict'),
    ...span,
    verdict: storedVerdict,
    findings: z.array(storedFinding),
    versions: z.array(z.string()),
    /** The code that was judged, and what it printed. */
    code: z.string(),
    stdout: z.string().optional(),
    blocks: z.array(block).optional(),
    /** The answer as it was judged, where the loop made edits that were certain, and the mistakes that those mended. */
    mended: z.object({ answer: z.string(), findings: z.array(storedFinding) }).optional(),
  }),
  z.object({ type: z.literal('approval'), ...stamp, question: z.string(), granted: z.boolean() }),
  z.object({
    type: z.literal('retry'),
    ...stamp,
    why: z.string(),
    waitMs: z.number(),
    /** The time of the attempt that failed. */
    lostMs: z.number().optional(),
  }),
  z.object({
    type: z.literal('end'),
    ...stamp,
    stopReason: z.string(),
    message: z.string().optional(),
    /** All the time since the task began or was last taken up, less any wait for the user. */
    workedMs: z.number().optional(),
  }),
  z.object({ type: z.literal('undo'), ...stamp, kept: z.array(z.string()) }),
]);

export type AgentEvent = z.infer<typeof agentEvent>;
export type EventOf<Type extends AgentEvent['type']> = Extract<AgentEvent, { type: Type }>;

export const ofType = <Type extends AgentEvent['type']>(events: AgentEvent[], type: Type) =>
  events.filter((event): event is EventOf<Type> => event.type === type);

/** The events of each task, oldest first. */
export function tasksIn(events: AgentEvent[]) {
  const tasks = new Map(
    ofType(events, 'task').map((task) => [task.traceId, { task, events: [] as AgentEvent[] }]),
  );
  for (const event of events) tasks.get(event.traceId)?.events.push(event);
  return [...tasks.values()];
}

export const callsOf = (events: AgentEvent[], { spanId }: { spanId: string }) =>
  ofType(events, 'call').filter(({ parentId }) => parentId === spanId);

/** In OpenTelemetry's form: 16 bytes for a trace and 8 for a span. */
export const newId = (bytes: 8 | 16) =>
  Array.from(crypto.getRandomValues(new Uint8Array(bytes)), (byte) =>
    byte.toString(16).padStart(2, '0'),
  ).join('');

/** The text that a verdict is about. */
export const answerOf = (events: AgentEvent[], verdict: EventOf<'verdict'>) =>
  verdict.mended?.answer ??
  ofType(events.slice(0, events.indexOf(verdict)), 'reply').at(-1)?.text ??
  verdict.code;
