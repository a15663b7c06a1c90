import { lazily, lazyService } from '../core/async.ts';
import { Failure } from '../core/failure.ts';
import { createPackages, type Packages } from '../packages/service.ts';
import type { StandardLibrary } from '../symbols/project.ts';
import { createCompiler, type Compiler } from '../verify/compiler.ts';
import { readBlobOnNode } from './blobs.ts';
import { createDisk } from './disk.ts';
import { createFolder, type FolderOptions } from './folder.ts';
import { createFolderOpener } from './project.ts';
import { registriesFor } from './registries.ts';
import { repositoryOf, type Home } from './repository.ts';
import { createDiskStore } from './store.ts';
import { createSupplies, type SupplyOptions } from './supplies.ts';

export interface MachineOptions extends Omit<SupplyOptions, 'packagesFor' | 'store'> {
  /** No file outside this folder is read, but for its installed packages. */
  boundary?: string;
  /** No registry is asked anything. What the cache has is still used. */
  offline?: boolean;
  /** How many programs the compiler keeps. */
  kept?: number;
}

/** The compiler, the installer and the disk of one Node process. */
export function createMachine(
  library: StandardLibrary,
  { boundary, offline, kept, ...options }: MachineOptions = {},
) {
  const disk = createDisk(boundary);
  const store = createDiskStore();
  const installers = new Map<string, Packages>();

  async function startInstaller(root: string) {
    const { id, request, legacyPeerDeps } = await registriesFor(disk, root);
    // The address only keeps apart what different registries said. Each request goes by npm's configuration.
    const url = `https://${id}.invalid/`;
    const fetch = async (address: RequestInfo | URL, init: RequestInit = {}) => {
      if (offline) throw new Failure('REGISTRY_UNREACHABLE', 'The registry is not asked with --offline.');
      const accept = new Headers(init.headers).get('accept') ?? undefined;
      return request(String(address).slice(url.length), { accept, signal: init.signal ?? undefined });
    };
    const firstRetryMs = offline ? 0 : 100;
    return createPackages({
      url,
      relayed: true,
      fetch,
      store,
      readBlob: readBlobOnNode,
      now: Date.now,
      firstRetryMs,
      legacyPeerDeps,
    });
  }

  /** Each repository has an .npmrc of its own. */
  function packagesFor(home: Home) {
    const { folder } = repositoryOf(disk, home).root;
    if (!installers.has(folder)) installers.set(folder, lazyService(lazily(() => startInstaller(folder))));
    return installers.get(folder)!;
  }

  const supplies = createSupplies(disk, { ...options, packagesFor, store });
  const openFolder = createFolderOpener(disk, supplies);
  const own = createCompiler(library, readBlobOnNode, { openFolder, kept });
  const compiler: Compiler = lazyService(async () => own);
  return {
    disk,
    offline,
    compiler,
    packagesFor,
    folderAt: (root: string, folderOptions?: FolderOptions) =>
      createFolder(disk, supplies, openFolder, root, folderOptions),
  };
}

export type Machine = ReturnType<typeof createMachine>;
