import { z } from 'zod';
import { sentRequest } from '../routes.ts';
import { gap, pageWarning, uncaughtError } from '../runtime.ts';
import { testResult } from '../test-results.ts';
import { EXTRAS } from './job.ts';

/** Whatever the guest sends could have been forged by the program that it runs. */
export const guestMessage = z.discriminatedUnion('type', [
  z.object({ type: z.literal('write'), stream: z.enum(['stdout', 'stderr']), text: z.string() }),
  z.object({ type: z.literal('gap'), gap }),
  z.object({ type: z.literal('transformed'), owner: z.string(), path: z.string().max(500) }),
  z.object({ type: z.literal('request'), request: sentRequest }),
  z.object({ type: z.literal('test'), test: testResult }),
  z.object({ type: z.literal('warning'), warning: pageWarning }),
  z.object({ type: z.literal('page'), text: z.string(), isMounted: z.boolean() }),
  /** The source map of a file that a framework's compiler turned into JavaScript during the run. */
  z.object({ type: z.literal('compiled'), path: z.string().max(500), mappings: z.string() }),
  z.object({ type: z.literal('loading'), isLoading: z.boolean() }),
  /** A live page says so for as long as its code is not stuck. */
  z.object({ type: z.literal('alive') }),
  z.object({ type: z.literal('needs'), extra: z.enum(EXTRAS) }),
  /** The program is over. What the guest still does has a short time of its own, and cannot change how it ended. */
  z.object({ type: z.literal('ended'), code: z.int(), error: uncaughtError.optional() }),
  z.object({ type: z.literal('out-of-memory') }),
  z.object({ type: z.literal('exit'), code: z.int(), error: uncaughtError.optional() }),
]);
export type GuestMessage = z.infer<typeof guestMessage>;
