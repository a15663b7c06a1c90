import { hasCode } from '../core/failure.ts';
import type { Service } from '../core/rpc.ts';
import type { ReadBlob } from './archive.ts';
import { createDownloader } from './download.ts';
import { createInstaller } from './installer.ts';
import type { Manifest } from './manifest.ts';
import { createPackageInfo } from './package-info.ts';
import { pickTypes } from './pick-types.ts';
import { createVersionPicker, versionsOf } from './pick-version.ts';
import { createRegistry, type RegistryOptions } from './registry.ts';
import { createReputation } from './reputation.ts';
import type { Store } from './store.ts';

export interface PackagesOptions extends RegistryOptions {
  store: Store;
  readBlob: ReadBlob;
  legacyPeerDeps?: boolean;
}

export function createPackages({ store, readBlob, now, ...options }: PackagesOptions) {
  const registry = createRegistry({ ...options, now });
  const pick = createVersionPicker(registry, store, now);
  const download = createDownloader(registry, store);
  const reputation = createReputation(registry, now);
  return {
    install: createInstaller(pick, download, reputation, registry.isDown, options.legacyPeerDeps),
    info: createPackageInfo({ registry, download, reputation, readBlob, now }),
    /** One package as a lockfile has it, without its dependencies. */
    async exactly({ name, version, integrity }: Pick<Manifest, 'name' | 'version'> & { integrity?: string }) {
      const take = async (manifest: Manifest) => ({
        integrity: manifest.integrity,
        archive: (await download(manifest)).archive,
      });
      const published = async () => take({ ...(await pick(name, version)), ...(integrity && { integrity }) });
      if (!integrity) return published();
      // Only some registries keep a tarball anywhere but at the usual address.
      return take({ name, version, integrity }).catch((error: unknown) =>
        hasCode(error, 'VERSION_NOT_FOUND') ? published() : Promise.reject(error),
      );
    },
    typesVersionFor: async (release: Pick<Manifest, 'name' | 'version'>) =>
      (await pickTypes(pick, release))?.version,
    /** Newest first. */
    versions: async (name: string) => versionsOf(await registry.packument(name)),
  };
}

export type Packages = Service<ReturnType<typeof createPackages>>;
