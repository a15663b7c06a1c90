import type { AskOptions } from '../../agent/ask.ts';
import { callTool } from '../../tools/table.ts';
import { createWorkspace, type Workspace, type WorkspaceOptions } from '../../workspace/workspace.ts';
import type { PageServices } from './services.ts';

/** The model library is large, and most visits never need it. */
export const ask = async (workspace: Workspace, task: string, options: AskOptions) =>
  (await import('../../agent/ask.ts')).ask(workspace, task, options);

/** `window.touchstone`. docs/tools.md describes it. */
export const publicApi = (services: PageServices) => ({
  async createWorkspace(options?: WorkspaceOptions) {
    const workspace = createWorkspace(services, options);
    services.warmUp();
    return {
      call: (tool: string, input: unknown) => callTool(workspace, tool, input),
      ask: (task: string, options: AskOptions) => ask(workspace, task, options),
      dispose: workspace.dispose,
    };
  },
});
