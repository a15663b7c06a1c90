import { z } from 'zod';
import { Failure } from '../core/failure.ts';
import { LIMITS } from '../core/limits.ts';
import type { RunResult } from '../runtime/runtime.ts';
import { bySeverity, isError } from '../verify/finding.ts';
import { fitFindings } from './fit-findings.ts';
import { maxChars, timeoutMs, withSource } from './inputs.ts';
import { defineTool } from './tool.ts';

const driftWaitMs = z
  .int()
  .min(0)
  .max(LIMITS.timeoutMs)
  .optional()
  .describe('How long to look for a missing name in other versions');

/** The uncaught error is in `stderr` already. */
const shown = (result: RunResult) => ({ ...result, error: undefined });

export const check = defineTool({
  description: 'Find invented or misused APIs in code, without running it.',
  input: withSource({ maxChars, driftWaitMs }),
  readOnly: true,
  async run(input, { workspace, signal }) {
    const { subject, notes } = await workspace.open(input, signal);
    const findings = await workspace.verifier.check(subject, { ...input, signal });
    return fitFindings([...notes, ...findings].sort(bySeverity), input.maxChars);
  },
});

export const run = defineTool({
  description: 'Run code as Node would, with the installed packages.',
  input: withSource({ timeoutMs }),
  readOnly: true,
  async run(input, { workspace, signal }) {
    const { subject, notes } = await workspace.open(input, signal);
    const refusal = notes.find(isError);
    if (refusal) throw new Failure('NOT_INSTALLED', refusal.message);
    return shown(await workspace.verifier.run(subject, { ...input, signal }));
  },
});

export const verify = defineTool({
  description:
    'Check code, then run it. The verdict is verified, refuted or unverified, with findings and fixes.',
  input: withSource({
    expectStdout: z.string().max(LIMITS.outputChars).optional(),
    timeoutMs,
    maxChars,
    driftWaitMs,
  }),
  readOnly: true,
  async run(input, { workspace, signal }) {
    const { verdict, findings, run } = await workspace.verify(input, { ...input, signal });
    return { verdict, ...fitFindings(findings, input.maxChars), run: run && shown(run) };
  },
});
