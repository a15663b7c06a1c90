import { z } from 'zod';
import { LANGUAGES } from '../core/language.ts';
import type { ValueOf } from '../tools/table.ts';
import { policySchema } from '../workspace/policy.ts';

// The frame says `touchstone:ready` to its parent, which answers with `connect` and a port. All else goes by that port.

const flag = z
  .string()
  .optional()
  .transform((value) => value !== undefined && !/^(false|0)$/.test(value));

export const viewOptions = z.object({
  theme: z.enum(['auto', 'light', 'dark']).catch('auto'),
  panes: z.enum(['both', 'code', 'result']).catch('both'),
  readOnly: flag,
  clickToLoad: flag,
  autoRun: flag,
  runtime: z.enum(['sandbox', 'auto']).catch('sandbox'),
  /** The origin of a page that will connect. */
  host: z.string().optional(),
});

export const connect = z.object({
  type: z.literal('touchstone:connect'),
  files: z.record(z.string(), z.string()),
  packages: z.array(z.string()),
  /** That of the packages whose spelling does not tell. */
  language: z.enum(LANGUAGES).optional(),
  policy: policySchema.optional(),
  autoHeight: z.boolean(),
});
export type Connect = z.infer<typeof connect>;

export const hostRequest = z.discriminatedUnion('method', [
  z.object({ id: z.int(), method: z.literal('call'), tool: z.string(), input: z.unknown().optional() }),
  z.object({
    id: z.int(),
    method: z.literal('callAsAgent'),
    tool: z.string(),
    input: z.unknown().optional(),
    approved: z.array(z.string()),
  }),
  z.object({ id: z.int(), method: z.literal('getSession') }),
]);

export interface EmbedEvents {
  ready: undefined;
  /** What the host gave could not be opened. */
  error: string;
  change: { files: Record<string, string> };
  verdict: Pick<ValueOf<'verify'>, 'verdict' | 'findings' | 'run'>;
  height: number;
}

export type FrameMessage = { id: number; value: unknown } | { event: keyof EmbedEvents; detail: unknown };
