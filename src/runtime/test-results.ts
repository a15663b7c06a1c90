import { z } from 'zod';

/** How one test went. It comes from the program, so it is parsed like any outside input. */
export const testResult = z.object({
  name: z.string().max(500),
  status: z.enum(['passed', 'failed', 'skipped', 'todo']),
});
export type TestResult = z.infer<typeof testResult>;
