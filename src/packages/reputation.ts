import { lazily } from '../core/async.ts';
import { Failure, hasCode } from '../core/failure.ts';
import type { Packument } from './manifest.ts';
import type { Registry } from './registry.ts';
import { daysSinceFirst, isSlipFor, signsFrom, UNCHECKED } from './signs.ts';

/** Most used first. */
const popularNames = lazily(async () => new Set((await import('./popular-names.ts')).npmHighImpact));

export const isPopular = async (name: string) => (await popularNames()).has(name);

export const ageInDays = ({ time }: Packument, now: number) => daysSinceFirst(Object.values(time), now);

const skeleton = (name: string) => name.toLowerCase().replace(/^node-|[-.]?js$|[@/._-]/g, '');

/** The popular name that differs only by punctuation, a `js` ending, one letter or two swapped ones. */
function lookalikeOf(name: string, popular: Set<string>) {
  const own = skeleton(name);
  const scope = /^@[^/]+\//.exec(name)?.[0];
  for (const other of popular) {
    // Only a scope's owner can publish in it.
    if (scope && other.startsWith(scope)) continue;
    if (isSlipFor(own, skeleton(other))) return other;
  }
}

/** Models recommend packages that do not exist, and others then register those names. These are the signs. */
export function createReputation(registry: Registry, now: () => number) {
  const known = new Map<string, string[]>();

  async function signsOf(name: string) {
    const popular = await popularNames();
    if (popular.has(name)) return [];
    if (registry.isDown()) return known.get(name) ?? [UNCHECKED];
    const lookalike = lookalikeOf(name, popular);
    const age = ageInDays(await registry.packument(name, 'full'), now());
    return signsFrom(lookalike, age);
  }

  return {
    known: (name: string) => known.get(name) ?? [],

    async look(name: string) {
      const signs = await signsOf(name).catch(() => [UNCHECKED]);
      known.set(name, signs);
      return signs;
    },

    /** Rethrows, adding the likely name to a failure to find this one. */
    explain:
      (name: string) =>
      async (error: unknown): Promise<never> => {
        if (!hasCode(error, 'PACKAGE_NOT_FOUND')) throw error;
        const popular = await popularNames().catch(() => new Set<string>());
        const lookalike = !popular.has(name) && lookalikeOf(name, popular);
        throw lookalike ? new Failure(error.code, `${error.message} Did you mean "${lookalike}"?`) : error;
      },
  };
}

export type Reputation = ReturnType<typeof createReputation>;
