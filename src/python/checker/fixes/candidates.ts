import { lastPart } from '../../../core/text.ts';
import { nameSimilarity } from '../../../symbols/similarity.ts';
import { stemsOf } from '../../../symbols/words.ts';
import { cluesInNote, NO_CLUES, type Clues } from '../../../verify/fixes/clues.ts';
import type { Reason } from '../../../verify/fixes/reasons.ts';
import { weigh, type Weighed } from '../../../verify/fixes/weigh.ts';
import { likeness } from '../../../verify/likeness.ts';
import type { Session } from '../engine/session.ts';
import { accessesAfter, callOf, endOf, is, type Node } from '../engine/syntax.ts';
import { deprecationOf, docsOf, summaryOf } from '../facts/docs.ts';
import { entriesOf, holdersAt, kindOf, type Entry } from '../facts/entries.ts';
import { signatureOf } from '../facts/printing.ts';
import type { Holder } from '../facts/lookup.ts';
import { portraitOf } from './clues.ts';
import { areOneWord } from './evidence.ts';

/** Reading a docstring may mean parsing its file, so a large holder has only those of its likeliest names read. */
const [READ_IN_FULL, READ_OF_MANY] = [160, 40];
const PATH_DEPTH = 3;

export interface Candidate extends Partial<Omit<Weighed, 'reason'>> {
  name: string;
  score: number;
  reason?: Reason;
  changes: { start: number; end: number; text: string }[];
  /** It is private or of another sort than the code wants, so only its name can speak for it. */
  isSecondRate?: boolean;
  signature?(): string | undefined;
}

export const renaming = (node: Pick<Node, 'start' | 'length'>, name: string) => ({
  name,
  changes: [{ start: node.start, end: endOf(node), text: name }],
});

interface Missing {
  node: Node<'Name'>;
  holders: Holder[];
  /** What `dir` said of the real object. */
  namesInRun?: string[];
  /** The name stands for the holder, so a member of the same name is the likeliest of all. */
  offersItself?: boolean;
}

/** Paths whose words are those of the name, as `chat.completions` is for `ChatCompletion`. */
function pathsSaying(
  session: Session,
  entries: Entry[],
  words: string[],
  depth = 1,
): { path: string; entry: Entry }[] {
  return entries.flatMap((entry) => {
    const own = stemsOf(entry.name);
    if (entry.name.startsWith('_') || !own.length || !own.every((word) => words.includes(word))) return [];
    const left = words.filter((word) => !own.includes(word));
    if (!left.length) return depth > 1 ? { path: entry.name, entry } : [];
    const isHolder = depth < PATH_DEPTH && /property|variable|module/.test(kindOf(session, entry));
    const inner = isHolder ? holdersAt(session, entry).flatMap((holder) => entriesOf(session, holder)) : [];
    return pathsSaying(session, inner, left, depth + 1).map((each) => ({
      ...each,
      path: `${entry.name}.${each.path}`,
    }));
  });
}

/** The members that may be meant by one that is missing. */
export function memberCandidates(
  session: Session,
  { node, holders, namesInRun = [], offersItself }: Missing,
  clues: Clues,
): Candidate[] {
  const written = node.d.value;
  const declared = holders.flatMap((holder) => entriesOf(session, holder));
  const known = new Set(declared.map(({ name }) => name));
  const seenInRun = namesInRun.filter((name) => !known.has(name) && !name.startsWith('__'));
  const entries: Entry[] = [...declared, ...seenInRun.map((name) => ({ name }))].filter(
    ({ name }) => offersItself || name !== written,
  );
  const named = new Set(clues.successors.flatMap(({ path }) => path.split('.')));
  const isNew = (name: string) => clues.former?.neighbours?.includes(name) === false;
  const promising = entries
    .map((entry) => ({
      entry,
      promise:
        nameSimilarity(written, entry.name) +
        Number(named.has(entry.name)) +
        0.3 * Number(isNew(entry.name) || areOneWord(written, entry.name)),
    }))
    .sort((a, b) => b.promise - a.promise)
    .slice(0, entries.length > READ_IN_FULL ? READ_OF_MANY : undefined);
  const access = is(node.parent, 'MemberAccess') ? node.parent : undefined;
  const isCalled = access !== undefined && callOf(access) !== undefined;
  const offered = (entry: Entry) => ({ signature: () => signatureOf(session, entry, 140) });

  const alike = promising.map(({ entry }) => {
    const kind = entry.symbol || entry.module ? kindOf(session, entry) : undefined;
    const docs = summaryOf(docsOf(session, entry), 200);
    const similar = likeness(written, {
      name: entry.name,
      docs,
      deprecated: deprecationOf(session, entry) !== undefined,
    });
    const weighed = weigh(entry.name, similar, clues, () => portraitOf(session, entry));
    const isOtherSort = kind && access && (isCalled ? /module|property/.test(kind) : kind === 'method');
    const isOtherCase = /^[A-Z]/.test(written) !== /^[A-Z]/.test(entry.name);
    const factor = (entry.isIncidental ? 0.7 : 1) * (isOtherSort ? 0.65 : 1) * (isOtherCase ? 0.9 : 1);
    const isSecondRate = entry.isIncidental || isOtherSort || entry.name.startsWith('_');
    return {
      ...renaming(node, entry.name),
      ...offered(entry),
      ...weighed,
      score: weighed.score * factor,
      isSecondRate,
    };
  });

  // The words of a name may be spread over a path in what was written, or in what is real.
  const later = access ? accessesAfter(access).map(({ d }) => d.member) : [];
  const upTo = (last: Node) => ({ start: node.start, length: endOf(last) - node.start });
  const joined = later.slice(0, 2).flatMap((last, at) => {
    const words = String(stemsOf([node, ...later.slice(0, at + 1)].map(({ d }) => d.value).join(' ')).sort());
    return entries
      .filter(({ name }) => String(stemsOf(name).sort()) === words || (at === 0 && name === last.d.value))
      .map((entry) => ({
        ...renaming(upTo(last), entry.name),
        ...offered(entry),
        score: 1.6,
        reason: entry.name === last.d.value ? ('moved' as const) : ('path' as const),
      }));
  });
  const spread = (access ? pathsSaying(session, entries, stemsOf(written)) : []).map(({ path, entry }) => ({
    ...renaming(node, path),
    ...offered(entry),
    score: 1.4,
    reason: 'path' as const,
  }));
  return [...alike, ...joined, ...spread];
}

/** The members that a note on a name gives in its place. */
export function successorCandidates(
  session: Session,
  node: Node<'Name'>,
  holders: Holder[],
  note: string,
): Candidate[] {
  const clues = note ? cluesInNote(note) : NO_CLUES;
  return holders
    .flatMap((holder) => entriesOf(session, holder))
    .filter(
      ({ name }) => name !== node.d.value && clues.successors.some(({ path }) => lastPart(path) === name),
    )
    .map((entry) => ({
      ...renaming(node, entry.name),
      ...weigh(entry.name, 0, clues, () => portraitOf(session, entry)),
      signature: () => signatureOf(session, entry, 140),
    }));
}
