import type { Service } from '../core/rpc.ts';
import { createDownloader } from './download.ts';
import { createInstaller } from './installer.ts';
import { createPackageInfo } from './package-info.ts';
import { createVersionPicker, versionsOf } from './pick-version.ts';
import { createRegistry, type RegistryOptions } from './registry.ts';
import { createReputation } from './reputation.ts';
import type { ReadBlob } from './archive.ts';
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
    /** Newest first. */
    versions: async (name: string) => versionsOf(await registry.packument(name)),
  };
}

export type Packages = Service<ReturnType<typeof createPackages>>;
