import { Failure, hasCode } from '../../core/failure.ts';
import { daysSinceFirst, isSlipFor, signsFrom, UNCHECKED } from '../../packages/signs.ts';
import { normalizedName } from '../environment.ts';
import type { PackageIndex } from './index/client.ts';
import type { Release } from './index/releases.ts';
import type { KnownNames } from './known-names.ts';

/** The list of popular names is short, so a name is not doubted for its looks once it has this much of a past. */
const ESTABLISHED = { days: 2 * 365, releases: 10 };

const skeleton = (name: string) => name.replace(/^python-?|^py-?|-?(python|py)$|-/g, '');

export const ageOf = (releases: Release[], now: number) =>
  daysSinceFirst(
    releases.map(({ uploaded }) => uploaded),
    now,
  );

function lookalikeOf(name: string, { popular }: KnownNames) {
  if (popular.includes(name)) return undefined;
  return (
    popular.find((other) => isSlipFor(name, other)) ??
    popular.find((other) => skeleton(other) && isSlipFor(skeleton(name), skeleton(other)))
  );
}

/** What to say of a name that is imported, and is not what is installed. */
function mixUpOver(name: string, { popular, suppliers, standard }: KnownNames) {
  if (popular.includes(name)) return undefined;
  const isMeant = (module: string) => normalizedName(module) === name;
  const [builtIn, module] = [standard.find(isMeant), Object.keys(suppliers).find(isMeant)];
  if (builtIn) return `"${builtIn}" is a module of Python's standard library, which needs no install.`;
  return module && `The module "${module}" usually comes from the package "${suppliers[module]}".`;
}

export type Reputation = ReturnType<typeof createReputation>;

/** Models recommend packages that do not exist, and others then register those names. These are the signs. */
export function createReputation(
  index: PackageIndex,
  knownNames: () => Promise<KnownNames>,
  now: () => number,
) {
  const known = new Map<string, string[]>();

  async function signsOf(name: string) {
    const names = await knownNames();
    if (names.popular.includes(name)) return [];
    const releases = await index.releasesOf(name);
    const age = ageOf(releases, now());
    const isEstablished = (age ?? 0) >= ESTABLISHED.days && releases.length >= ESTABLISHED.releases;
    const mixUp = mixUpOver(name, names);
    if (mixUp)
      return [`${mixUp} Check that "${name}" is the package that you mean.`, ...signsFrom(undefined, age)];
    return signsFrom(isEstablished ? undefined : lookalikeOf(name, names), age);
  }

  return {
    known: (name: string) => known.get(name) ?? [],

    async look(name: string) {
      const signs = await signsOf(name).catch(() => [UNCHECKED]);
      known.set(name, signs);
      return signs;
    },

    /** Adds what was probably meant to a failure to find this name, or to find a wheel of it. */
    async explained(name: string, failure: Failure) {
      const names = await knownNames().catch(() => undefined);
      if (!names) return failure;
      const lookalike = hasCode(failure, 'PACKAGE_NOT_FOUND') && lookalikeOf(name, names);
      const hint = mixUpOver(name, names) ?? (lookalike && `Did you mean "${lookalike}"?`);
      return hint ? new Failure(failure.code, `${failure.message} ${hint}`) : failure;
    },
  };
}
