import { distance } from 'fastest-levenshtein';
import { lazily } from '../core/async.ts';
import { Failure, hasCode } from '../core/failure.ts';
import { plural } from '../core/text.ts';
import type { Packument } from './manifest.ts';
import type { Registry } from './registry.ts';

const DAY_MS = 86_400_000;
const NEW_DAYS = 30;
const UNCHECKED = 'Its age and its name could not be checked.';
/** Among shorter names, almost any two are one letter apart. */
const SHORTEST_TYPO = 5;

/** Most used first. */
const popularNames = lazily(async () => new Set((await import('./popular-names.ts')).npmHighImpact));

export const isPopular = async (name: string) => (await popularNames()).has(name);

export function ageInDays({ time }: Packument, now: number) {
  const first = Math.min(
    ...Object.values(time)
      .map((at) => Date.parse(String(at)))
      .filter(Number.isFinite),
  );
  return Number.isFinite(first) ? Math.floor((now - first) / DAY_MS) : undefined;
}

const skeleton = (name: string) => name.toLowerCase().replace(/^node-|[-.]?js$|[@/._-]/g, '');
const sorted = (text: string) => [...text].sort().join('');

/** The popular name that differs only by punctuation, a `js` ending, one letter or two swapped ones. */
function lookalikeOf(name: string, popular: Set<string>) {
  const own = skeleton(name);
  const scope = /^@[^/]+\//.exec(name)?.[0];
  for (const other of popular) {
    // Only a scope's owner can publish in it.
    if (scope && other.startsWith(scope)) continue;
    const theirs = skeleton(other);
    const apart = Math.abs(own.length - theirs.length) > 1 ? Infinity : distance(own, theirs);
    const isTypo = apart === 1 || (apart === 2 && sorted(own) === sorted(theirs));
    if (apart === 0 || (isTypo && theirs.length >= SHORTEST_TYPO)) return other;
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
    return [
      ...(lookalike
        ? [`Its name is close to the popular "${lookalike}". Check that it is the one you mean.`]
        : []),
      ...(age !== undefined && age < NEW_DAYS
        ? [`It is very new: first published ${plural(age, 'day')} ago. Check who made it.`]
        : []),
    ];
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
