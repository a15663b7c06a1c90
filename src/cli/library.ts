// `touchstone`, for Node. Code is checked in this process and run in a headless browser, never here.
import type { AskResult } from '../agent/ask.ts';
import type { AskOptions, Hooks } from '../agent/options.ts';
import { warnOfUnknownOptions } from '../core/unknown-options.ts';
import { projectAt } from '../disk/projects.ts';
import { agentTools } from '../remote/agent-tools.ts';
import type { Observation } from '../tools/observation.ts';
import type { InputOf, ToolName, ValueOf } from '../tools/table.ts';
import type { Approve } from '../tools/tool.ts';
import { policySchema, type Policy } from '../workspace/policy.ts';
import { Problem } from './problem.ts';

export { describeTools } from '../remote/agent-tools.ts';
export type { ApprovalRequest } from '../tools/tool.ts';
export type { Finding, Verdict } from '../verify/finding.ts';
export type { AskResult, InputOf, Observation, Policy, ToolName, ValueOf };

export interface WorkspaceOptions {
  /** A folder whose files and packages the workspace sees. Nothing is written to it. */
  project?: string;
  policy?: Policy;
}

/** Dispose of it when you are done, or the process may stay alive. */
export async function createWorkspace(options: WorkspaceOptions = {}) {
  const { project: folder, policy } = options;
  warnOfUnknownOptions(options, ['project', 'policy']);
  const project = folder === undefined ? undefined : projectAt(folder);
  if (project && !project.home)
    throw new Problem(`There is no package.json in ${folder} or above it, and no Python project.`);
  const { openConfined } = await import('./workspace.ts');
  const { workspace, machine, call, dispose } = openConfined(project, policySchema.optional().parse(policy));
  return {
    call: async <Name extends ToolName>(tool: Name, input: InputOf<Name>) =>
      (await call(String(tool), input)).observation as Observation<ValueOf<Name>>,
    async ask(
      task: string,
      options: Omit<AskOptions, keyof Hooks> & Pick<Hooks, 'signal'>,
    ): Promise<AskResult> {
      machine.disk.view.refresh();
      return (await import('../agent/ask.ts')).ask(workspace, task, options);
    },
    /** For a model to call: what needs approval is put to `approve`, and is refused without it. */
    tools: ({ approve }: { approve?: Approve } = {}) => agentTools(call, approve),
    dispose: (): Promise<void> => dispose(),
  };
}

export type Workspace = Awaited<ReturnType<typeof createWorkspace>>;
