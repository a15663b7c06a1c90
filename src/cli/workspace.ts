import { existsSync, realpathSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { relative } from 'pathe';
import type { FolderOptions } from '../disk/folder.ts';
import type { Machine } from '../disk/machine.ts';
import { isInside, realFolder, toView } from '../disk/paths.ts';
import type { ProjectPlace } from '../disk/projects.ts';
import { releasesOf } from '../disk/releases.ts';
import { homeFor } from '../disk/standing.ts';
import type { Packages } from '../packages/service.ts';
import { callWithApprovals, type AgentAnswer } from '../remote/agent-tools.ts';
import { createBoot } from '../runtime/webcontainer/boot.ts';
import { callTool } from '../tools/table.ts';
import { createDriftFinder } from '../verify/drift.ts';
import type { Policy } from '../workspace/policy.ts';
import { createWorkspace } from '../workspace/workspace.ts';
import { meaningOnNode } from './embedder.ts';
import { createHeadless } from './headless.ts';
import { startHistorian } from './historian.ts';
import { startMachine } from './machine.ts';
import { pythonOnNode } from './python.ts';

export interface NodeWorkspaceOptions extends FolderOptions {
  /** The project's folder, as the compiler sees it. Without one, the workspace has only what it is given. */
  root?: string;
  boundary?: string;
  policy?: Policy;
  /** For workspaces that share one browser. */
  headless?: ReturnType<typeof createHeadless>;
}

/** A workspace whose compiler and installer are in this process. Its code runs only in a browser's sandbox. */
export function openWorkspace(machine: Machine, options: NodeWorkspaceOptions) {
  const { root, boundary, policy, headless = createHeadless() } = options;
  const { disk, compiler } = machine;
  const here = root ?? realFolder('.');
  const home = () => homeFor(disk, here, `${here}/main.ts`);
  const installer = machine.packagesFor(home());
  const packages: Packages = {
    info: installer.info,
    versions: installer.versions,
    exactly: installer.exactly,
    typesVersionFor: installer.typesVersionFor,
    // What an agent installs beside a project's packages gets the project's versions where they fit.
    install: (request, ...rest) =>
      installer.install(
        { ...request, pins: request.pins ?? (root ? releasesOf(disk, home()).pins : []) },
        ...rest,
      ),
  };
  const history = startHistorian({ root: here, boundary });
  const { sandbox, loadModel } = headless;
  const workspace = createWorkspace(
    {
      packages,
      compiler,
      folder: root === undefined ? undefined : machine.folderAt(root, options),
      findDrift: createDriftFinder(history.historian),
      ...pythonOnNode(machine, root, headless.python),
      meaning: meaningOnNode,
      sandbox,
      webcontainer: sandbox,
      boot: createBoot({ isIsolated: false, load: () => Promise.reject(new Error('There is no page.')) }),
      fetch,
      isAnswering: async () => false,
      loadModel,
      now: Date.now,
    },
    { runtime: 'sandbox', policy },
  );

  /** Agents name the files that they edit by their whole path. */
  function withRelativePath(input: unknown) {
    const { path } = Object(input) as { path?: unknown };
    if (!root || typeof path !== 'string' || !isAbsolute(path) || !existsSync(path)) return input;
    const real = toView(realpathSync.native(path));
    return isInside(root, real) ? { ...(input as object), path: relative(root, real) } : input;
  }

  return {
    workspace,
    withRelativePath,
    /** Never rejects. `approved` is given for an agent's call. */
    async call(
      tool: string,
      given: unknown,
      approved?: string[],
      signal?: AbortSignal,
    ): Promise<AgentAnswer> {
      disk.view.refresh();
      const input = withRelativePath(given);
      return approved
        ? callWithApprovals(workspace, tool, input, approved, signal)
        : { observation: await callTool(workspace, tool, input, { signal }) };
    },
    async dispose() {
      await workspace.dispose();
      await Promise.all([history.dispose(), options.headless ?? headless.dispose()]);
    },
  };
}

export type NodeWorkspace = ReturnType<typeof openWorkspace>;

/** For an agent or a program, which are shown nothing outside the project and its installed packages. */
export function openConfined(project: ProjectPlace | undefined, policy?: Policy) {
  const { root, boundary } = project ?? {};
  const machine = startMachine({ boundary, policy });
  return { ...openWorkspace(machine, { root, boundary, policy }), machine };
}
