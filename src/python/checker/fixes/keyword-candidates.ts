import { clip } from '../../../core/text.ts';
import { coverage } from '../../../symbols/similarity.ts';
import { stemsOf } from '../../../symbols/words.ts';
import type { Clues } from '../../../verify/fixes/clues.ts';
import { weigh } from '../../../verify/fixes/weigh.ts';
import { likeness } from '../../../verify/likeness.ts';
import type { Session } from '../engine/session.ts';
import { is, type Node } from '../engine/syntax.ts';
import { isType, subtypesOf } from '../engine/types.ts';
import { printedType } from '../facts/printing.ts';
import type { Accepted } from '../facts/keywords.ts';
import { renaming, type Candidate } from './candidates.ts';
import { docsOfKeyword } from './clues.ts';

/** What the value's type adds to a keyword whose declared type takes it, and the share that is left to one that does not. */
const [FITS, MISFITS] = [0.25, 0.5];

/** The keywords that may be meant by one that is refused. `namesInRun` are those that the refusing function takes. */
export function keywordCandidates(
  session: Session,
  argument: Node<'Argument'>,
  accepted: Accepted[],
  namesInRun: string[] = [],
  clues: Clues,
): Candidate[] {
  const node = argument.d.name!;
  const written = node.d.value;
  const { args } = (argument.parent as Node<'Call'>).d;
  const byPosition =
    accepted[0]?.by.overloads[0]
      ?.filter((each) => each.byPosition)
      .slice(0, args.filter(({ d }) => !d.name).length) ?? [];
  const given = [
    ...args.flatMap(({ d }) => d.name?.d.value ?? []),
    ...byPosition.map(({ name }) => name),
    'self',
    'cls',
  ];
  const value = is(argument.d.valueExpr, 'Lambda')
    ? undefined
    : session.evaluator.getType(argument.d.valueExpr);
  const names = [...new Set([...accepted.map(({ name }) => name), ...namesInRun])].filter(
    (name) => !given.includes(name),
  );

  const all = names.map((name) => {
    const places = accepted.filter((each) => each.name === name);
    const type = places.find((each) => each.type && !isType(each.type, 'Unknown', 'Any'))?.type;
    const isTelling =
      type &&
      value &&
      !isType(value, 'Unknown', 'Any') &&
      !subtypesOf(type).some((each) => isType(each, 'Any', 'TypeVar'));
    return { name, places, type, fits: isTelling ? session.evaluator.assignType(type, value) : undefined };
  });
  // The fewer keywords take a value of this type, the more it says that one does.
  const fitting = all.filter(({ fits }) => fits !== false).length;
  return all.map(({ name, places, type, fits }) => {
    const docs = docsOfKeyword(session, name, places);
    const printed = printedType(session, type);
    const similar = likeness(written, {
      name,
      docs: clip(docs, 300),
      deprecated: /^\W*deprecated/i.test(docs),
    });
    const weighed = weigh(name, similar, clues, () => ({ docs, parts: [], type: printed ?? '' }));
    const isRequired = places.some(
      ({ by, depth }) =>
        !depth && by.overloads.every((list) => list.some((each) => each.name === name && !each.isOptional)),
    );
    const saysIt = docs ? 0.15 * coverage(stemsOf(written), stemsOf(clip(docs, 600))) : 0;
    const score =
      (weighed.score + saysIt + (fits ? FITS + 0.5 / fitting : 0) + (isRequired ? 0.6 : 0)) *
      (fits === false ? MISFITS : 1);
    return {
      ...renaming(node, name),
      ...weighed,
      score,
      isSecondRate: fits === false || name.startsWith('_'),
      reason:
        weighed.reason === 'alike' && similar < 0.4 ? (isRequired ? 'required' : 'listed') : weighed.reason,
      signature: () => clip(printed ? `${name}: ${printed}` : name, 140),
    };
  });
}
