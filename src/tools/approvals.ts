import { Failure } from '../core/failure.ts';
import type { Runtime } from '../runtime/runtime.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { guardedInstallers } from './install-approvals.ts';
import type { ApprovalRequest, Approve, FileChange } from './tool.ts';

/** By path, what an agent last left in a file. The file is the agent's own for as long as it still says that. */
const leftByAgent = new WeakMap<Workspace['contents'], Map<string, string | undefined>>();

/**
 * The workspace as an agent may use it. Whatever way a tool reaches the installer, the files or a runtime, the
 * user is asked first where that could do harm.
 */
export function guardedFor(workspace: Workspace, signal: AbortSignal, approve: Approve = async () => false) {
  const { contents } = workspace;
  const own = leftByAgent.get(contents) ?? new Map<string, string | undefined>();
  leftByAgent.set(contents, own);

  async function need(request: ApprovalRequest) {
    if (!(await approve(request)))
      throw new Failure(
        'APPROVAL_DENIED',
        `The user did not approve, so go on without it. They were asked: ${request.question}`,
      );
  }

  const runtime: Runtime = {
    async run(request) {
      const result = await workspace.sandbox.run(request);
      if (!result.unsupported.length || !workspace.canLeaveSandbox()) return result;
      const question =
        'The sandbox lacks something that this code needs. Run it in WebContainers, where it can reach the network?';
      return (await approve({ kind: 'leave-sandbox', question })) ? workspace.runtime.run(request) : result;
    },
  };

  return {
    operations: workspace.during(signal, { ...guardedInstallers(workspace, need), runtime, byAgent: true }),

    /** Does `work`, which makes that change. */
    async changing<T>({ kind, path }: FileChange, work: () => Promise<T>) {
      const textNow = () =>
        Object.hasOwn(contents.get().files, path) ? contents.get().files[path] : undefined;
      if (textNow()?.trim() && textNow() !== own.get(path))
        await need({ kind, question: `${kind === 'delete' ? 'Delete' : 'Overwrite'} your file ${path}?` });
      const value = await work();
      own.set(path, textNow());
      return value;
    },
  };
}
