// `touchstone`, for Node. The work is done in a headless browser: no snippet ever runs in this process.
import type { AskResult } from '../agent/ask.ts';
import type { AskOptions, Hooks } from '../agent/options.ts';
import { agentTools } from '../remote/agent-tools.ts';
import type { Approve } from '../tools/approvals.ts';
import type { InputOf, Observation, ToolName, ValueOf } from '../tools/table.ts';
import { policySchema, type Policy } from '../workspace/policy.ts';
import { createDriver } from './driver.ts';
import { Problem } from './problem.ts';
import { readProject } from './project.ts';

export { describeTools } from '../remote/agent-tools.ts';
export type { ApprovalRequest } from '../tools/approvals.ts';
export type { Finding, Verdict } from '../verify/finding.ts';
export type { AskResult, InputOf, Observation, Policy, ToolName, ValueOf };

export interface WorkspaceOptions {
  /** A folder whose package.json and lockfile give the versions. */
  project?: string;
  policy?: Policy;
}

/** Rejects if no browser can be started. Dispose of it when you are done, or the process stays alive. */
export async function createWorkspace({ project: folder, policy }: WorkspaceOptions = {}) {
  const project = folder === undefined ? undefined : readProject(folder);
  if (folder !== undefined && !project)
    throw new Problem(`There is no package.json in ${folder} or above it.`);
  const driver = await createDriver({ project, policy: policySchema.optional().parse(policy) });
  await driver.connect().catch((error: unknown) => driver.dispose().then(() => Promise.reject(error)));
  return {
    call: async <Name extends ToolName>(tool: Name, input: InputOf<Name>) =>
      (await driver.call(tool, input)).observation as Observation<ValueOf<Name>>,
    ask: (task: string, { signal, ...options }: Omit<AskOptions, keyof Hooks> & Pick<Hooks, 'signal'>) =>
      driver.send({ method: 'ask', task, options }, signal) as Promise<AskResult>,
    /** For a model to call: what needs approval is put to `approve`, and is refused without it. */
    tools: ({ approve }: { approve?: Approve } = {}) => agentTools(driver.call, approve),
    dispose: driver.dispose,
  };
}

export type Workspace = Awaited<ReturnType<typeof createWorkspace>>;
