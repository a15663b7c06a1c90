import { z } from 'zod';

export const TEST_TEXT_CHARS = { name: 500, message: 2000, stack: 4000 };

const testError = z.object({
  name: z.string().max(TEST_TEXT_CHARS.name),
  message: z.string().max(TEST_TEXT_CHARS.message),
  code: z.string().max(TEST_TEXT_CHARS.name).optional(),
  stack: z.string().max(TEST_TEXT_CHARS.stack),
});
export type TestError = z.infer<typeof testError>;

/** How one test went. It comes from the program, so it is parsed like any outside input. */
export const testResult = z.object({
  /** With the names of the suites round it, as in `cart > adds an item`. */
  name: z.string().max(TEST_TEXT_CHARS.name),
  status: z.enum(['passed', 'failed', 'skipped', 'todo']),
  ms: z.number().optional(),
  error: testError.optional(),
});
export type TestResult = z.infer<typeof testResult>;
