import type { AskOptions } from '../../agent/options.ts';
import { callTool } from '../../tools/table.ts';
import { createWorkspace, type WorkspaceOptions } from '../../workspace/workspace.ts';
import type { CallersFirst } from './callers-first.ts';
import type { PageServices } from './services.ts';

/** The model library is large, and most visits never need it. */
export const loadAgent = () => import('../../agent/ask.ts');

/** `window.touchstone`. docs/tools.md describes it. */
export const publicApi = (services: PageServices, { counting }: CallersFirst) => ({
  async createWorkspace(options?: WorkspaceOptions) {
    const workspace = createWorkspace(services, options);
    void services.warmUp();
    return {
      call: (tool: string, input: unknown) => counting(callTool(workspace, tool, input)),
      ask: async (task: string, options: AskOptions) => (await loadAgent()).ask(workspace, task, options),
      resume: async (options: AskOptions) => (await loadAgent()).resume(workspace, options),
      dispose: workspace.dispose,
    };
  },
});
