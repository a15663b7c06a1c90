import { callTool } from '../tools/table.ts';
import { createWorkspace } from '../workspace/workspace.ts';
import { createServices } from './host/services.ts';

const services = createServices({ registry: '' });
Object.assign(window, {
  touchstone: {
    async createWorkspace() {
      services.warmUp();
      const workspace = createWorkspace(services);
      return {
        call: (tool: string, input: unknown) => callTool(workspace, tool, input),
        dispose: workspace.dispose,
      };
    },
  },
});
