import { z } from 'zod';
import type { Approve } from '../tools/tool.ts';
import { agentEvent, STRATEGIES, STYLES, type AgentEvent } from './events.ts';
import { modelSettings } from './models/settings.ts';
import type { Redact } from './secrets.ts';

export const HOUR_MS = 3_600_000;

export const askSettings = z.object({
  model: modelSettings,
  style: z.enum(STYLES).optional(),
  strategy: z.enum(STRATEGIES).default('step'),
  maxTurns: z.int().min(1).max(1000).default(12),
  maxTokens: z.int().min(1).default(200_000),
  maxMs: z
    .int()
    .min(1)
    .max(24 * HOUR_MS)
    .default(600_000),
  maxToolMs: z.int().min(1).max(HOUR_MS).default(150_000),
  maxFirstChunkMs: z.int().min(1).max(HOUR_MS).optional(),
  maxChunkMs: z.int().min(1).max(HOUR_MS).optional(),
  maxCallsPerTool: z.int().min(1).default(30),
  /** Whether the loop installs what the task names, and looks its API up, before it asks the model. */
  briefing: z.boolean().default(true),
  /** The events of the tasks before, to go on with a conversation. */
  history: z.array(agentEvent).default([]),
});
export type AskSettings = z.infer<typeof askSettings>;

export interface Question {
  question: string;
  choices?: string[];
}

/** What is under way, and not yet an event. */
export type Activity =
  | { doing: 'writing'; text: string }
  | { doing: 'thinking' }
  | { doing: 'briefing' }
  | { doing: 'calling'; tool: string }
  | { doing: 'verifying' }
  | { doing: 'loading'; loaded: number; total: number };

export interface SentRequest {
  url: string;
  headers: Record<string, string>;
  body: string;
}

export interface Hooks {
  signal?: AbortSignal;
  approve?: Approve;
  /** Takes further secrets out of an event, before it is stored or sent. The model's own key always goes. */
  redact?: Redact;
  /** Without it, a question ends the task with `needs-answer`. */
  askUser?: (question: Question) => Promise<string>;
  onEvent?: (event: AgentEvent) => void;
  onActivity?: (activity: Activity) => void;
  /** Each request to the model as it is sent, less the key. */
  onRequest?: (request: SentRequest) => void;
}

export type AskOptions = z.input<typeof askSettings> & Hooks;
