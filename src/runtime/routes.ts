import { z } from 'zod';

/** A recorded reply to the requests that have its method, origin and path. */
export const route = z.looseObject({ method: z.string(), url: z.string(), status: z.int() });
export type Route = z.infer<typeof route>;

/** An HTTP request that a run made. It comes from the program, so it is parsed like any outside input. */
export const sentRequest = z.object({ method: z.string().max(40), url: z.string().max(2000) });
export type SentRequest = z.infer<typeof sentRequest>;
