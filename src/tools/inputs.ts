import { z } from 'zod';
import { LANGUAGES } from '../core/language.ts';
import { LIMITS } from '../core/limits.ts';

export const name = z.string().trim().min(1).max(500);

export const language = z.enum(LANGUAGES).optional();

export const timeoutMs = z.int().min(1).max(LIMITS.timeoutMs).optional();

export const maxChars = z.int().min(1000).max(LIMITS.fileChars).optional().describe('For a longer answer');

/** The input of a tool that takes either code or the path of a file. */
export const withSource = <Shape extends z.ZodRawShape>(shape: Shape) =>
  z
    .strictObject({
      code: z.string().optional().describe('TypeScript, as an ES module, or Python'),
      path: name.optional().describe('A file of the workspace or its project, instead of code'),
      language,
      ...shape,
    })
    .refine(
      (input) =>
        ('code' in input && input.code !== undefined) !== ('path' in input && input.path !== undefined),
      {
        message: 'Give either code or path',
      },
    );
