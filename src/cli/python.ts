import { lazily, lazyService } from '../core/async.ts';
import { readBlobOnNode } from '../disk/blobs.ts';
import type { Machine } from '../disk/machine.ts';
import { toDisk } from '../disk/paths.ts';
import { hasPython } from '../disk/python/homes.ts';
import type { PythonRuntime } from '../python/runtime/observed.ts';
import type { PythonServices } from '../python/services.ts';
import type { Services } from '../workspace/services.ts';

const folders = () => import('../disk/python/folder.ts');

const startChecker = ({ disk }: Machine) =>
  lazyService(
    lazily(async () => {
      const [{ createPythonChecker }, { pythonDiskOf }] = await Promise.all([
        import('../python/checker/service.ts'),
        folders(),
      ]);
      return createPythonChecker({ readBlob: readBlobOnNode, disk: pythonDiskOf(disk) });
    }),
  );

const checkers = new WeakMap<Machine, Pick<PythonServices, 'checker' | 'historian'>>();

/** The installer, on the indexes that are set up in a project's folder. */
export const pythonPackagesAt = ({ offline }: Machine, root?: string) =>
  lazyService(
    lazily(async () =>
      (await import('./python-packages.ts')).startPythonPackages(root && toDisk(root), offline),
    ),
  );

/** Python on Node, for the project at `root` if there is one. Each part is loaded by the first call to it. */
export function pythonOnNode(
  machine: Machine,
  root: string | undefined,
  browser: PythonRuntime,
): Pick<Services, 'python' | 'pythonFolder' | 'pythonImports'> {
  const { disk } = machine;
  if (!checkers.has(machine))
    checkers.set(machine, { checker: startChecker(machine), historian: startChecker(machine) });
  const packages = pythonPackagesAt(machine, root);
  const python = { ...checkers.get(machine)!, packages, runtime: browser };
  if (root === undefined) return { python };

  const folderAt = async (path?: string) => (await folders()).pythonFolderAt(disk, root, path);
  const runtime: PythonRuntime = {
    async run(request) {
      const { distributionsFor } = await import('../disk/python/for-run.ts');
      const installed = await distributionsFor(
        disk,
        await folderAt(request.entry),
        request,
        packages.portable,
      );
      return browser.run({ ...request, distributions: [...installed, ...request.distributions] });
    },
  };
  return {
    python: { ...python, runtime },
    pythonFolder: async (path) => (path || hasPython(disk, root) ? folderAt(path) : undefined),
    pythonImports: async (path, text) =>
      (await import('../disk/python/own-imports.ts')).ownImportsOf(disk, await folderAt(path), path, text),
  };
}
