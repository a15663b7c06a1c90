import { LRUCache } from 'lru-cache';
import { Failure, hasCode, onScreen } from '../core/failure.ts';
import type { Installation } from '../packages/installer.ts';
import { emptyLockfile } from '../packages/lockfile.ts';
import type { Packages } from '../packages/service.ts';
import type { Runtime } from '../runtime/runtime.ts';
import { COMPANIONS_FOLDER } from '../runtime/sandbox/job.ts';

const TREES_KEPT = 4;

/**
 * Lends a run the renderer or the compiler that its code takes for granted. They are a tree of their own, with
 * no peers, so that they change no version of the workspace's and share its framework.
 */
export function createLender(install: Packages['install']) {
  const trees = new LRUCache<string, Installation>({ max: TREES_KEPT });

  async function treeOf(add: string[], signal?: AbortSignal) {
    try {
      const key = add.join();
      if (!trees.has(key))
        trees.set(
          key,
          await install({ lockfile: emptyLockfile(), add, legacyPeerDeps: true }, undefined, signal),
        );
      return trees.get(key)!;
    } catch (error) {
      if (hasCode(error, 'CANCELLED')) throw error;
      throw new Failure(
        'RUNTIME_UNAVAILABLE',
        `It needs ${add.join(' and ')}, which could not be installed. ${onScreen(error)}`,
      );
    }
  }

  return (runtime: Runtime): Runtime => ({
    async run(request) {
      const wanted = request.program.harness?.companions ?? [];
      if (!wanted.length) return runtime.run(request);
      const lent = await treeOf(wanted, request.signal);
      const { lockfile, packages } = request.installation;
      const moved = (path: string) => `${COMPANIONS_FOLDER}/${path}`;
      const locked = Object.entries(lent.lockfile.packages).flatMap(([path, entry]) =>
        path ? [[moved(path), entry]] : [],
      );
      const installation = {
        lockfile: { ...lockfile, packages: { ...lockfile.packages, ...Object.fromEntries(locked) } },
        packages: [...packages, ...lent.packages.map((placed) => ({ ...placed, path: moved(placed.path) }))],
      };
      return runtime.run({ ...request, installation });
    },
  });
}

export type Lender = ReturnType<typeof createLender>;
