import { lazily } from '../../core/async.ts';
import type { GetterOptions } from '../../packages/getter.ts';
import type { Store } from '../../packages/store.ts';
import { normalizedName, type PythonPackages } from '../environment.ts';
import { createPackageIndex } from './index/client.ts';
import { isOrdinary } from './index/releases.ts';
import { createPackageInfo } from './info.ts';
import { createInstaller } from './installer.ts';
import type { KnownNames } from './known-names.ts';
import { createReputation } from './reputation.ts';
import { notFound } from './resolve/explain.ts';
import { createSupplierFinder } from './suppliers.ts';
import { createWheelSupply } from './wheel/supply.ts';

/** `url` is that of the index's simple API. */
export interface PythonPackagesOptions extends GetterOptions {
  store: Store;
  loadKnownNames(): Promise<KnownNames>;
}

export function createPythonPackages({ store, loadKnownNames, ...options }: PythonPackagesOptions) {
  const knownNames = lazily(loadKnownNames);
  const index = createPackageIndex(options, store);
  const supply = createWheelSupply(index, store);
  const reputation = createReputation(index, knownNames, options.now);
  return {
    install: createInstaller(index, supply, reputation),
    info: createPackageInfo(index, supply, reputation, options.now),
    distributionOf: createSupplierFinder(index, supply, knownNames),
    isPopular: async (name: string) => (await knownNames()).popular.includes(normalizedName(name)),
    async versions(given: string) {
      const name = normalizedName(given);
      const releases = await index.releasesOf(name);
      if (!releases.length) throw await reputation.explained(name, notFound(name));
      return releases.filter(isOrdinary).map(({ version }) => version);
    },
  } satisfies PythonPackages;
}
