import { hasCode } from '../../core/failure.ts';
import { normalizedName } from '../environment.ts';
import { isWithinModule } from '../names.ts';
import type { PackageIndex } from './index/client.ts';
import { isOrdinary } from './index/releases.ts';
import type { KnownNames } from './known-names.ts';
import { wantedOf } from './resolve/choices.ts';
import type { WheelSupply } from './wheel/supply.ts';

/** Gives a function that finds the distribution for an import name, which may be dotted. */
export function createSupplierFinder(
  index: PackageIndex,
  supply: WheelSupply,
  knownNames: () => Promise<KnownNames>,
) {
  /** A name that is only a guess counts if its newest wheel has the module. */
  async function supplies(name: string, module: string) {
    const release = (await index.releasesOf(name)).find(isOrdinary);
    if (!release) return false;
    try {
      const { modules } = await supply.wheelOf(wantedOf(name, release));
      return modules.some((each) => isWithinModule(module, each) || isWithinModule(each, module));
    } catch (error) {
      if (hasCode(error, 'LIMIT_EXCEEDED', 'CORRUPT_TARBALL')) return false;
      throw error;
    }
  }

  return async (module: string) => {
    const { suppliers, standard } = await knownNames();
    const parts = module.split('.');
    if (standard.includes(parts[0]!)) return undefined;
    const longestFirst = parts.map((_part, at) => parts.slice(0, parts.length - at).join('.'));
    const known = longestFirst.find((each) => Object.hasOwn(suppliers, each));
    if (known) return suppliers[known];

    // The distributions inside a namespace are mostly named after their dotted path.
    const isNamespace = Object.keys(suppliers).some((each) => each.startsWith(`${parts[0]}.`));
    for (const name of isNamespace ? longestFirst.slice(-3, -1).map(normalizedName) : [])
      if (await supplies(name, module)) return name;
    const own = normalizedName(parts[0]!);
    const releases = isNamespace ? [] : await index.releasesOf(own);
    if (releases.some(({ wheel }) => wheel)) return own;
    for (const name of isNamespace ? [] : [`python-${own}`, `py${own}`, `${own}-python`])
      if (await supplies(name, module)) return name;
    return releases.length ? own : undefined;
  };
}
