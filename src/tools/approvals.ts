import { Failure } from '../core/failure.ts';
import type { Installation } from '../packages/installer.ts';
import { declaredIn } from '../packages/lockfile.ts';
import { parseSpec } from '../packages/spec.ts';
import type { Runtime } from '../runtime/runtime.ts';
import type { Workspace } from '../workspace/workspace.ts';
import type { FileChange } from './tool.ts';

export interface ApprovalRequest {
  kind: 'install' | FileChange['kind'] | 'leave-sandbox';
  /** A question for the user. It quotes names and warnings, and nothing else that a model or a package wrote. */
  question: string;
}

/** Answered by the user alone: it is an argument of the call, which no tool's input can reach. */
export type Approve = (request: ApprovalRequest) => Promise<boolean>;

/** By path, what an agent last left in a file. The file is the agent's own for as long as it still says that. */
const leftByAgent = new WeakMap<Workspace['contents'], Map<string, string | undefined>>();

interface OwnPackages {
  /** Those that an agent added to the workspace, for as long as nobody else has changed them. */
  names: Set<string>;
  /** What an agent's install would add. A tree that was only borrowed never becomes the workspace's. */
  proposed: WeakMap<Installation, string[]>;
}
const addedByAgent = new WeakMap<Workspace['contents'], OwnPackages>();

function ownPackagesIn(contents: Workspace['contents']) {
  if (addedByAgent.has(contents)) return addedByAgent.get(contents)!;
  const own: OwnPackages = { names: new Set(), proposed: new WeakMap() };
  const versionIn = ({ dependencies }: Installation, name: string) =>
    dependencies.find((each) => each.name === name)?.version;
  let before = contents.get().installation;
  contents.subscribe(({ installation }) => {
    const added = own.proposed.get(installation);
    own.proposed.delete(installation);
    for (const name of own.names) {
      const version = versionIn(installation, name);
      if (!version || (!added && version !== versionIn(before, name))) own.names.delete(name);
    }
    for (const name of added ?? []) own.names.add(name);
    before = installation;
  });
  addedByAgent.set(contents, own);
  return own;
}

/**
 * The workspace as an agent may use it. Whatever way a tool reaches the installer, the files or a runtime, the
 * user is asked first where that could do harm.
 */
export function guardedFor(workspace: Workspace, approve: Approve = async () => false) {
  const { contents } = workspace;
  const own = leftByAgent.get(contents) ?? new Map<string, string | undefined>();
  leftByAgent.set(contents, own);
  const packages = ownPackagesIn(contents);

  async function need(request: ApprovalRequest) {
    if (!(await approve(request)))
      throw new Failure(
        'APPROVAL_DENIED',
        `The user did not approve, so go on without it. They were asked: ${request.question}`,
      );
  }

  // Installing only computes a new tree, so the question can come after it, when the warnings are known.
  const install: Workspace['install'] = async (request, onProgress, signal) => {
    for (const name of request.remove?.filter((each) => !packages.names.has(each)) ?? [])
      await need({ kind: 'delete', question: `Remove your package ${name}?` });
    const installation = await workspace.install(request, onProgress, signal);
    const asked = (request.add ?? []).map((spec) => parseSpec(spec).alias);
    const had = contents.get().installation.dependencies;
    for (const { name, version, aliasOf, flagged, warnings } of installation.dependencies) {
      const isNew = !had.some(
        (old) => old.name === name && old.version === version && old.aliasOf === aliasOf,
      );
      if (flagged && isNew && asked.includes(name))
        await need({
          kind: 'install',
          question: `Install ${aliasOf ?? name}@${version}? ${warnings!.join(' ')}`,
        });
    }
    const wanted = declaredIn(request.lockfile).map(({ alias }) => alias);
    packages.proposed.set(
      installation,
      asked.filter((name) => !wanted.includes(name)),
    );
    return installation;
  };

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
    workspace: { ...workspace, ...workspace.with({ install, runtime, byAgent: true }) },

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
