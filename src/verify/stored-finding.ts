import { z } from 'zod';
import type { Finding } from './finding.ts';

const place = z.number().optional();

/** A finding as sessions and links keep it. Its edits are left out: they fit only the text that was checked. */
export const storedFinding = z.object({
  kind: z.string(),
  severity: z.enum(['error', 'warning', 'info']),
  message: z.string(),
  symbol: z.string().optional(),
  path: z.string().optional(),
  line: place,
  column: place,
  install: z.string().optional(),
  drift: z.object({ change: z.enum(['added', 'removed']), version: z.string() }).optional(),
  quote: z.object({ text: z.string(), file: z.string(), version: z.string() }).optional(),
  suggestions: z.array(
    z.object({
      name: z.string(),
      signature: z.string().optional(),
      rewrite: z.string().optional(),
      confidence: z.string().optional(),
      why: z.string().optional(),
    }),
  ),
}) as unknown as z.ZodType<Finding, Finding>;

export const storedVerdict = z.enum(['refuted', 'verified', 'unverified']);
