import type { Observation } from '../tools/observation.ts';
import { callTool, inputSchemaOf, TOOLS } from '../tools/table.ts';
import type { ApprovalRequest, Approve } from '../tools/tool.ts';
import type { Workspace } from '../workspace/workspace.ts';

/** The table as other agents' frameworks take it. */
export const describeTools = () =>
  Object.entries(TOOLS).map(([name, tool]) => ({
    name,
    description: tool.description,
    inputSchema: inputSchemaOf(tool) as {
      type: 'object';
      properties: Record<string, object>;
      required?: string[];
    },
    readOnly: tool.readOnly ?? false,
  }));

export interface AgentAnswer {
  observation: Observation;
  /** What the call needed and was not given. */
  wants?: ApprovalRequest;
}

/** A function cannot cross to another process or frame. So a call says what it wants, and is made again with it `approved`. */
export async function callWithApprovals(
  workspace: Workspace,
  tool: string,
  input: unknown,
  approved: string[],
  signal?: AbortSignal,
) {
  let wants: ApprovalRequest | undefined;
  const approve: Approve = async (request) => approved.includes(request.question) || !(wants = request);
  const observation = await callTool(workspace, tool, input, { byAgent: true, approve, signal });
  return { observation, wants } satisfies AgentAnswer;
}

/** Each tool with an `execute` that never rejects. `send` reaches `callWithApprovals`, wherever the workspace is. */
export const agentTools = (
  send: (tool: string, input: unknown, approved: string[]) => Promise<AgentAnswer>,
  approve?: Approve,
) =>
  describeTools().map((tool) => ({
    ...tool,
    async execute(input: unknown) {
      for (const approved: string[] = []; ;) {
        const { observation, wants } = await send(tool.name, input, approved);
        if (!wants || !(await approve?.(wants))) return observation;
        approved.push(wants.question);
      }
    },
  }));
