import { lazily } from '../../core/async.ts';
import { hasCode } from '../../core/failure.ts';
import type { GetterOptions } from '../../packages/getter.ts';
import type { Store } from '../../packages/store.ts';
import { normalizedName, type PythonPackages } from '../environment.ts';
import { createPackageIndex } from './index/client.ts';
import { isOrdinary } from './index/releases.ts';
import { bestRelease, createPackageInfo } from './info.ts';
import { createInstaller } from './installer.ts';
import type { KnownNames } from './known-names.ts';
import { createReputation } from './reputation.ts';
import { wantedOf } from './resolve/choices.ts';
import { notFound } from './resolve/explain.ts';
import { createSupplierFinder } from './suppliers.ts';
import { parseRequirement } from './syntax/requirement.ts';
import { isSameVersion } from './syntax/specifier.ts';
import { createWheelSupply } from './wheel/supply.ts';
import { readWheelName } from './wheel/tags.ts';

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
  const packages = {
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

  /** The wheel of exactly this release that runs whole in a browser, if the index has one. */
  async function portable(name: string, version: string) {
    const release = (await index.releasesOf(name)).find((each) => isSameVersion(each.version, version));
    const fit = release?.wheel && readWheelName(release.wheel.filename)?.fit;
    return fit === 'pure' || fit === 'wasm' ? supply.wheelOf(wantedOf(name, release!)) : undefined;
  }

  /** What speaks against a requirement's name. It fails if no release fits, whether or not that has a wheel. */
  async function doubtsAbout(text: string) {
    const requirement = parseRequirement(text);
    await bestRelease(index, reputation, requirement).catch((error: unknown) =>
      hasCode(error, 'UNSUPPORTED_SPEC') ? undefined : Promise.reject(error),
    );
    return reputation.look(requirement.name);
  }

  return { ...packages, portable, doubtsAbout };
}
