import { z } from 'zod';
import type { FailureCode } from '../core/failure.ts';
import { lockfileSchema, type Lockfile } from '../packages/lockfile.ts';
import type { Distribution } from '../python/environment.ts';
import type { Question } from '../python/runtime/observed.ts';
import { route } from '../runtime/routes.ts';
import type { Compiled } from '../symbols/emit.ts';
import { wantedLock } from '../workspace/wanted-lock.ts';

// Between the command line and the tab that works for it, as JSON on a WebSocket. Each request gets one reply.

/** A project's dependencies as exact specs, and every version in its lockfile. */
export const project = z.object({ packages: z.array(z.string()), pins: z.array(z.string()) });
export type Project = z.infer<typeof project>;

/** All that a new tab needs to take the place of one that died. */
export const state = z.object({
  files: z.record(z.string(), z.string()),
  lockfile: lockfileSchema,
  python: wantedLock.optional(),
});
export type State = z.infer<typeof state>;

export const request = z.discriminatedUnion('method', [
  z.object({
    method: z.literal('open'),
    project: project.optional(),
    state: state.optional(),
  }),
  z.object({
    method: z.literal('call'),
    tool: z.string(),
    input: z.unknown().optional(),
  }),
  z.object({
    method: z.literal('run'),
    lockfile: z.custom<Lockfile>(),
    /** Each is fetched from its `address`. */
    packages: z.array(
      z.object({
        path: z.string(),
        name: z.string(),
        version: z.string(),
        integrity: z.string(),
        hasNativeAddon: z.boolean(),
        address: z.string(),
        ends: z.array(z.int()),
      }),
    ),
    program: z.custom<Compiled>(),
    timeoutMs: z.number(),
    env: z.record(z.string(), z.string()).optional(),
    routes: z.array(route).optional(),
    deniedBuiltins: z.array(z.string()).optional(),
  }),
  z.object({
    method: z.literal('python'),
    /** Each is fetched from its `address`. */
    distributions: z.array(z.custom<Omit<Distribution, 'archive'> & { address: string; ends: number[] }>()),
    files: z.record(z.string(), z.string()),
    entry: z.string().optional(),
    questions: z.array(z.custom<Question>()).optional(),
    timeoutMs: z.number(),
    env: z.record(z.string(), z.string()).optional(),
    routes: z.array(route).optional(),
  }),
  /** Loads a model into the tab, and with a `body` asks it. */
  z.object({
    method: z.literal('model'),
    source: z.string(),
    contextTokens: z.int(),
    body: z.string().optional(),
  }),
  /** Where the headless page keeps its caches. */
  z.object({ method: z.literal('cache'), address: z.string() }),
  /** It is answered once all that the runs have left to be cached is there. */
  z.object({ method: z.literal('flush') }),
  z.object({ method: z.literal('cancel'), target: z.int() }),
]);
export type Request = z.infer<typeof request>;
export type RequestOf<Method extends Request['method']> = Extract<Request, { method: Method }>;

export const requestMessage = z.object({ id: z.int(), request });
export const replyMessage = z.object({ id: z.int(), value: z.unknown().optional(), state: state.optional() });

/** The `value` of a reply to `run`, `python` and `model`. */
export const runAnswer = z.object({
  value: z.unknown().optional(),
  failure: z.object({ code: z.custom<FailureCode>(), message: z.string() }).optional(),
});
