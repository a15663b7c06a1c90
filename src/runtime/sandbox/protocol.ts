import { z } from 'zod';
import { gap, uncaughtError } from '../runtime.ts';
import { EXTRAS } from './job.ts';

/** Whatever the guest sends could have been forged by the program that it runs. */
export const guestMessage = z.discriminatedUnion('type', [
  z.object({ type: z.literal('write'), stream: z.enum(['stdout', 'stderr']), text: z.string() }),
  z.object({ type: z.literal('gap'), gap }),
  z.object({ type: z.literal('transformed'), owner: z.string(), path: z.string().max(500) }),
  z.object({ type: z.literal('needs'), extra: z.enum(EXTRAS) }),
  z.object({ type: z.literal('exit'), code: z.int(), error: uncaughtError.optional() }),
]);
export type GuestMessage = z.infer<typeof guestMessage>;
