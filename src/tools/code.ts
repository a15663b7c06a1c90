import { z } from 'zod';
import { Failure } from '../core/failure.ts';
import { LIMITS } from '../core/limits.ts';
import { givenRoute } from '../runtime/routes.ts';
import { TARGET_CHOICES } from '../symbols/project.ts';
import { isError, worded, type Finding } from '../verify/finding.ts';
import { workspacePath } from '../workspace/paths.ts';
import { fitFindings } from './fit-findings.ts';
import { fitRun, roomWantedBy } from './fit-run.ts';
import { maxChars, timeoutMs, withSource } from './inputs.ts';
import { defineTool } from './tool.ts';

const driftWaitMs = z
  .int()
  .min(0)
  .max(LIMITS.timeoutMs)
  .optional()
  .describe('How long to look for a missing name in other versions');

const setting = {
  target: z
    .enum(TARGET_CHOICES)
    .optional()
    .describe('What the code is for. auto decides from tsconfig.json and the code'),
  fragment: z.boolean().optional().describe('Whether it may use names and files that it does not show'),
  env: z
    .record(z.string().regex(/^[^=\0]+$/), z.string().max(LIMITS.outputChars))
    .optional()
    .describe('Environment variables'),
  routes: z
    .array(givenRoute)
    .max(LIMITS.routes)
    .optional()
    .describe(
      "Replies to HTTP requests, each with json or text, and any headers. An agent's are not evidence",
    ),
  block: z.int().min(1).optional().describe('In Markdown, only the block that has this line'),
};

/** Findings take the room that the rest of an answer leaves. */
const fitted = <Rest extends object>(
  findings: Finding[],
  rest: Rest,
  maxChars: number = LIMITS.answerChars,
) => ({
  ...fitFindings(findings, maxChars - JSON.stringify(rest).length),
  ...rest,
});

export const check = defineTool({
  description: 'Find invented or misused APIs in code, without running it.',
  input: withSource({
    ...setting,
    maxChars,
    driftWaitMs,
    typeErrors: z.boolean().optional().describe("For a file on disk: also errors in the project's own types"),
  }),
  readOnly: true,
  async run(input, { workspace, signal, usualLanguage }) {
    const { path, typeErrors } = input;
    // A project has a compiler of its own for its other errors, and its files are too large to try each fix on.
    const isOfProject = path !== undefined && workspace.services.folder?.has(workspacePath(path)) === true;
    const scope = { apisOnly: isOfProject && !typeErrors, quick: isOfProject };
    const { findings, target, language, versions, notes } = await workspace.check(
      { ...input, ...scope, usualLanguage },
      { ...input, ...scope, signal },
    );
    return fitted(findings, { target, language, versions, notes }, input.maxChars);
  },
});

export const run = defineTool({
  description:
    'Run code with the installed packages: a program as Node or Python would, a component or page for its text, a *.test.* file as tests. Lists its HTTP requests.',
  input: withSource({ ...setting, timeoutMs, maxChars }),
  readOnly: true,
  async run(input, { workspace, signal, usualLanguage }) {
    const { program, notes } = await workspace.openProgram({ ...input, usualLanguage }, signal);
    const refusal = notes.find(isError);
    if (refusal) throw new Failure('NOT_INSTALLED', worded(refusal).message);
    const { result, ...judgedAs } = await program.run({ ...input, signal });
    return { ...fitRun(result, input.maxChars ?? LIMITS.answerChars), ...judgedAs };
  },
});

export const verify = defineTool({
  description:
    'Check code, then run it. The verdict is verified, refuted or unverified, with findings and fixes.',
  input: withSource({
    ...setting,
    expectStdout: z.string().max(LIMITS.outputChars).optional(),
    timeoutMs,
    maxChars,
    driftWaitMs,
  }),
  readOnly: true,
  async run(input, { workspace, signal, usualLanguage }) {
    const { verdict, findings, run, ...rest } = await workspace.verify(
      { ...input, usualLanguage },
      { ...input, signal },
    );
    const { maxChars = LIMITS.answerChars } = input;
    // The findings come first, but leave the run up to half of the answer.
    const keptForRun = Math.min(run ? roomWantedBy(run) : 0, maxChars / 2);
    const answer = { verdict, ...fitted(findings, rest, maxChars - keptForRun) };
    return { ...answer, run: run && fitRun(run, maxChars - JSON.stringify(answer).length) };
  },
});
