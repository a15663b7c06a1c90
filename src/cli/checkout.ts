import { realpathSync } from 'node:fs';
import { dirname, join, relative } from 'pathe';
import { asFailure } from '../core/failure.ts';
import { foldersFrom, isInside, shown, toView } from '../disk/paths.ts';
import { repositoryRootOf } from '../disk/projects.ts';
import { hasPython } from '../disk/python/homes.ts';
import { isSourceFile } from '../symbols/project.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { createHeadless } from './headless.ts';
import { Problem } from './problem.ts';
import { ENDING_SIGNALS } from './signals.ts';
import type { NodeWorkspace } from './workspace.ts';

const SET_UP = /^(REGISTRY_|RUNTIME_UNAVAILABLE)/;

/** Workspaces on the projects of the files that a command names, with one browser for them all. */
export async function openCheckout({ runs = true } = {}) {
  const headless = createHeadless();
  const opened = new Map<string, NodeWorkspace>();
  const dispose = () =>
    Promise.all([headless.dispose(), ...[...opened.values()].map((each) => each.dispose())]);
  for (const signal of ENDING_SIGNALS)
    process.once(signal, () => void dispose().then(() => process.kill(process.pid, signal)));

  /** The browser is started first, and the compiler gets ready in the time that it takes. */
  async function start() {
    const browser = runs ? await headless.launch() : undefined;
    const [{ startMachine }, { openWorkspace }] = await Promise.all([
      import('./machine.ts'),
      import('./workspace.ts'),
    ]);
    const machine = startMachine();
    if (browser) await machine.compiler.warmUp().then(() => browser.connected);
    return { machine, openWorkspace };
  }
  const { machine, openWorkspace } = await start().catch((error: unknown) =>
    dispose().then(() => Promise.reject(error)),
  );

  function workspaceAt(root: string) {
    if (!opened.has(root))
      opened.set(root, openWorkspace(machine, { root, headless, textBefore: () => undefined }));
    return opened.get(root)!.workspace;
  }

  /** A workspace whose folder holds the file and all that it imports. */
  async function open(file: string) {
    const real = toView(realpathSync.native(file));
    const own = repositoryRootOf(machine.disk, dirname(real));
    const reached = isSourceFile(file)
      ? await attempt(async () => (await workspaceAt(own).openParts({ path: relative(own, real) })).parts)
      : [];
    const files = Array.isArray(reached) ? reached.flatMap(({ subject }) => Object.keys(subject.files)) : [];
    const root = [...foldersFrom(own)].find((folder) =>
      files.every((path) => isInside(folder, join(own, path))),
    )!;
    const workspace: Workspace = workspaceAt(root);
    const fileOf = (path: string) => shown(join(root, path));
    return {
      workspace,
      path: relative(root, real),
      fileOf,
      hasPython: hasPython(machine.disk, dirname(real)),
    };
  }

  return { open, dispose: () => headless.flush().then(dispose) };
}

/** Gives a failure as a value, unless it is one of the set-up, which no file is to blame for. */
export const attempt = <T>(work: () => Promise<T>) =>
  work().catch((error: unknown) => {
    const failure = asFailure(error);
    if (SET_UP.test(failure.code)) throw new Problem(failure.message);
    return failure;
  });

export type Checkout = Awaited<ReturnType<typeof openCheckout>>;
