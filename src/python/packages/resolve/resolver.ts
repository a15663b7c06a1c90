import { Failure, throwIfCancelled } from '../../../core/failure.ts';
import { LIMITS } from '../../../core/limits.ts';
import type { Requirement } from '../syntax/requirement.ts';
import { allows } from '../syntax/specifier.ts';
import { isPinned } from './candidates.ts';
import type { Choices } from './choices.ts';
import { demandsOf, type Choice, type Demand } from './demands.ts';
import { conflictOver } from './explain.ts';

/** A dead end, and the choices of which one must change to get out of it. */
interface DeadEnd {
  culprits: Set<string>;
  /** Most dead ends are got out of, so it is worded only on demand. */
  failure(): Failure;
}

/** After this many of its versions have clashed with one earlier choice, a distribution is chosen before that one. */
const CLASHES = 5;

export function assertFewPackages(count: number) {
  if (count > LIMITS.packagesInTree)
    throw new Failure(
      'LIMIT_EXCEEDED',
      `This needs more than the limit of ${LIMITS.packagesInTree} packages.`,
    );
}

/**
 * Chooses a version of everything that `roots` need, newest first. From a dead end it goes straight back to the latest
 * choice that had a part in it. The order of choices follows uv's, since it decides between two possible answers.
 */
export async function resolve(roots: Requirement[], choices: Choices, signal?: AbortSignal) {
  const [early, late] = [new Set<string>(), new Set<string>()];
  const firstMet = new Map<string, number>();
  /** The choices that fail whatever else is chosen. */
  const hopeless = new Map<Choice, DeadEnd['failure']>();
  let tries = 0;

  function nextOf(demands: Map<string, Demand[]>, chosen: Map<string, Choice>) {
    for (const name of demands.keys()) if (!firstMet.has(name)) firstMet.set(name, firstMet.size);
    const rank = (name: string) =>
      isPinned(demands.get(name)!) ? 0 : late.has(name) ? 3 : early.has(name) ? 1 : 2;
    const open = [...demands.keys()].filter((name) => !chosen.has(name));
    for (const name of open) choices.prefetch(name, demands.get(name)!);
    return open
      .map((name) => ({ name, rank: rank(name) }))
      .sort((a, b) => a.rank - b.rank || firstMet.get(a.name)! - firstMet.get(b.name)!)[0]?.name;
  }

  /** A choice that a later one's requirement rules out. */
  async function clashIn(
    demands: Map<string, Demand[]>,
    chosen: Map<string, Choice>,
  ): Promise<DeadEnd | undefined> {
    for (const { name, version } of chosen.values()) {
      const all = demands.get(name)!;
      const unmet = all.find(({ requirement }) => !allows(requirement.specifier, version));
      if (!unmet) continue;
      // Where no other version would do either, the choice of this one is not to blame.
      const causes = (await choices.anyMeets(name, all))
        ? [name, ...unmet.causes]
        : (await choices.whyNoMore(name, all)).causes;
      return { culprits: new Set(causes), failure: () => conflictOver(name, all) };
    }
  }

  async function search(chosen: Map<string, Choice>): Promise<Map<string, Choice> | DeadEnd | 'reordered'> {
    throwIfCancelled(signal);
    const demands = demandsOf(roots, chosen);
    assertFewPackages(demands.size);
    const clash = await clashIn(demands, chosen);
    if (clash) return clash;
    const name = nextOf(demands, chosen);
    if (!name) return chosen;

    const culprits = new Set<string>();
    let failure: DeadEnd['failure'] | undefined;
    let clashes = 0;
    for await (const choice of choices.of(name, demands.get(name)!)) {
      if (hopeless.has(choice)) {
        failure ??= hopeless.get(choice);
        continue;
      }
      const result = await search(new Map(chosen).set(name, choice));
      if (result === 'reordered' || result instanceof Map || !result.culprits.delete(name)) return result;
      failure ??= result.failure;
      if (!result.culprits.size) hopeless.set(choice, result.failure);
      for (const culprit of result.culprits) culprits.add(culprit);
      if (++tries > LIMITS.resolverTries)
        throw new Failure(
          'LIMIT_EXCEEDED',
          `No set of versions was found within the limit of ${LIMITS.resolverTries} tries. ${failure().message}`,
        );
      const blocker = [...chosen.keys()].findLast((each) => result.culprits.has(each));
      if (blocker && ++clashes >= CLASHES && !late.has(blocker) && !isPinned(demands.get(blocker)!)) {
        early.add(name);
        late.add(blocker);
        return 'reordered';
      }
    }
    const exhausted = await choices.whyNoMore(name, demands.get(name)!);
    return { culprits: new Set([...culprits, ...exhausted.causes]), failure: failure ?? exhausted.failure };
  }

  for (;;) {
    const result = await search(new Map());
    if (result instanceof Map) return { chosen: result, demands: demandsOf(roots, result) };
    if (result !== 'reordered') throw result.failure();
  }
}
