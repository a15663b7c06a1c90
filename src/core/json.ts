import type { z } from 'zod';

/** For text of which it is enough to know whether it fits. */
export function jsonIfValid<T>(schema: z.ZodType<T>, text = '') {
  try {
    return schema.parse(JSON.parse(text.replace(/^\uFEFF/, '')));
  } catch {
    return undefined;
  }
}
