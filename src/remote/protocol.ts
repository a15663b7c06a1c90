import { z } from 'zod';
import { lockfileSchema } from '../packages/lockfile.ts';
import { policySchema } from '../workspace/policy.ts';

// Between the command line and the tab that works for it, as JSON on a WebSocket. Each request gets one reply.

/** A project's dependencies as exact specs, and every version in its lockfile. */
export const project = z.object({ packages: z.array(z.string()), pins: z.array(z.string()) });
export type Project = z.infer<typeof project>;

/** All that a new tab needs to take the place of one that died. */
export const state = z.object({ files: z.record(z.string(), z.string()), lockfile: lockfileSchema });
export type State = z.infer<typeof state>;

export const request = z.discriminatedUnion('method', [
  z.object({
    method: z.literal('open'),
    project: project.optional(),
    policy: policySchema.optional(),
    state: state.optional(),
  }),
  z.object({
    method: z.literal('call'),
    tool: z.string(),
    input: z.unknown().optional(),
    /** Given for an agent's call: the questions that its user has said yes to. */
    approved: z.array(z.string()).optional(),
  }),
  z.object({ method: z.literal('ask'), task: z.unknown().optional(), options: z.unknown().optional() }),
  z.object({ method: z.literal('cancel'), target: z.int() }),
]);
export type Request = z.infer<typeof request>;
export type RequestOf<Method extends Request['method']> = Extract<Request, { method: Method }>;

export const requestMessage = z.object({ id: z.int(), request });
export const replyMessage = z.object({ id: z.int(), value: z.unknown().optional(), state: state.optional() });
