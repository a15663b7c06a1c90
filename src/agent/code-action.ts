import { z } from 'zod';
import { Failure } from '../core/failure.ts';
import type { Observation } from '../tools/observation.ts';
import { PROBE_FILE, runProbe } from '../verify/dynamic/probe.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { LOOKUP_TOOLS } from './offered-tools.ts';

const MAX_LOOKUPS = 12;
const [ACTION_FILE, TOOLS_FILE] = ['action.ts', '__tools__.js'];

const lookup = z.object({ tool: z.enum(LOOKUP_TOOLS), input: z.unknown().optional() });

const toolsProgram = (answers: Observation[]) => `
  import { report } from './${PROBE_FILE}';
  const answers = JSON.parse(${JSON.stringify(JSON.stringify(answers))});
  const call = (tool) => async (input) => {
    const answer = answers.shift();
    if (!answer) { report({ tool, input }); process.exit(); }
    if (!answer.ok) throw Object.assign(new Error(answer.message), { code: answer.code, stack: answer.code + ': ' + answer.message });
    return answer.value;
  };
  globalThis.tools = Object.fromEntries(${JSON.stringify(LOOKUP_TOOLS)}.map((tool) => [tool, call(tool)]));`;

/**
 * Runs a model's block in the sandbox, where it can call `tools`. The sandbox is given no channel to the page: the block
 * ends at its first unanswered call, and starts again with that answer. It has no effect outside, so that is safe.
 */
export async function runCodeAction(
  workspace: Workspace,
  code: string,
  call: (tool: string, input: unknown) => Promise<Observation>,
  signal: AbortSignal,
) {
  const answers: Observation[] = [];
  for (;;) {
    const setting = await workspace.contents.settled();
    const files = {
      ...setting.files,
      [TOOLS_FILE]: toolsProgram(answers),
      [ACTION_FILE]: `import './${TOOLS_FILE}'; ${code}`,
    };
    const { result, reports } = await runProbe(
      workspace.verifier.sandboxFor(setting, signal),
      files,
      ACTION_FILE,
      lookup,
    );
    const { stdout, stderr, exitCode, timedOut, unsupported } = result;
    if (!reports[0]) return { stdout, stderr, exitCode, timedOut, unsupported };
    if (answers.length === MAX_LOOKUPS) break;
    answers.push(await call(reports[0].tool, reports[0].input));
  }
  throw new Failure('LIMIT_EXCEEDED', `One block may call tools ${MAX_LOOKUPS} times. Split it.`);
}
