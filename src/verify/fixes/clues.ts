import { lastPart } from '../../core/text.ts';
import type { Environment } from '../../symbols/environment.ts';
import { passagesInManual, passagesInSource, type Passage } from '../../symbols/manual/passages.ts';
import { namesInNote, predecessorsIn, successorsIn } from './notes.ts';
import type { Portrait } from './portrait.ts';

/** A name that the package itself gives in the place of a missing one. It may be gone by now too. */
export interface Successor {
  path: string;
  /** From 0 to 1. */
  weight: number;
  reason: 'note' | 'manual';
  quote?: Passage;
}

/** All that is known of a missing name, apart from how it is spelled. */
export interface Clues {
  successors: Successor[];
  /** What it is in a version that has it, the names that stand beside it there, and those of them that have its very type. */
  former?: Portrait & { neighbours?: string[]; twins?: string[] };
  /** What the package's README says of a real name. Only the thread that made it can ask. */
  entryFor?(name: string): string | undefined;
  /** The line that tells of its going, whether or not it names a successor. */
  quote?: Passage;
}

export const NO_CLUES: Clues = { successors: [] };

const RENAMES_FOLLOWED = 2;

const weighed = (paths: string[], top: number, reason: Successor['reason'], quote?: Passage) =>
  paths.map((path, at) => ({ path, weight: top * 0.85 ** at, reason, quote }));

export const cluesInNote = (note = '', quote?: Passage): Clues => ({
  successors: weighed(namesInNote(note), 1, 'note', quote),
  quote,
});

export const joinedClues = (...all: (Clues | undefined)[]): Clues => ({
  successors: all.flatMap((clues) => clues?.successors ?? []),
  former: all.find((clues) => clues?.former)?.former,
  entryFor: all.find((clues) => clues?.entryFor)?.entryFor,
  quote: all.find((clues) => clues?.quote)?.quote,
});

/** A name may have been renamed more than once, so each successor's own is looked for too. */
export function successorsInManual(env: Environment, owner: string, name: string, depth = 0): Successor[] {
  const direct = passagesInManual(env, owner, name).flatMap((passage) =>
    weighed(successorsIn(passage.text, name), 0.85, 'manual', passage),
  );
  const followed =
    depth < RENAMES_FOLLOWED
      ? new Map(
          direct
            .filter(({ weight }) => weight > 0.8)
            .slice(0, 3)
            .map((each) => [lastPart(each.path), each]),
        )
      : [];
  const later = [...followed].flatMap(([next, { quote }]) =>
    successorsInManual(env, owner, next, depth + 1)
      .filter((each) => /renam|->|→/i.test(each.quote!.text) && each.weight > 0.6)
      .map((each) => ({
        ...each,
        weight: each.weight * 0.85,
        quote: { ...each.quote!, text: `${quote!.text} … ${each.quote!.text}` },
      })),
  );
  return [...direct, ...later];
}

/** What the words of the package, as it is in `env`, say has become of a name. */
export const cluesInPackage = (env: Environment, owner: string, name: string): Clues =>
  env.memo(`clues:${owner}:${name}`, () => {
    const inSource = passagesInSource(env, owner, name).flatMap((passage) =>
      weighed(successorsIn(passage.text, name), 0.8, 'manual', passage),
    );
    const tellsOfGoing = new RegExp(
      `\\b(remov|dropp|deprecat)\\w*\\W+(\\w+\\W+){0,3}${name.replaceAll('$', '\\$')}\\b|\\b${name.replaceAll('$', '\\$')}\\W+(\\w+\\W+){0,4}(removed|deprecated)`,
      'i',
    );
    return {
      successors: [...successorsInManual(env, owner, name), ...inSource],
      quote: passagesInManual(env, owner, name).find(({ text }) => tellsOfGoing.test(text)),
    };
  });

/** What the words of a newer version say that a name took the place of. */
export const predecessorsInPackage = (env: Environment, owner: string, name: string): Clues => ({
  successors: [...passagesInManual(env, owner, name), ...passagesInSource(env, owner, name)].flatMap(
    (passage) => weighed(predecessorsIn(passage.text, name), 0.8, 'manual', passage),
  ),
});
