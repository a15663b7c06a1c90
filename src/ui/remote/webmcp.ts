import { describeTools } from '../../remote/agent-tools.ts';
import type { Sessions } from '../state/sessions.svelte.ts';

interface ModelContext {
  registerTool(tool: object): Promise<void>;
}

/** Offers the tools to the browser's own agent, on whichever session is open. */
export async function registerTools(sessions: Sessions) {
  const { modelContext } = document as { modelContext?: ModelContext };
  for (const { readOnly, ...tool } of modelContext ? describeTools() : [])
    await modelContext!.registerTool({
      ...tool,
      annotations: { readOnlyHint: readOnly, untrustedContentHint: true },
      // A failure is returned as a value, because the browser drops the message of one that is thrown.
      execute: (input: unknown, options?: { signal?: AbortSignal }) =>
        sessions.playground!.callFromOutside(tool.name, input, options?.signal),
    });
}
