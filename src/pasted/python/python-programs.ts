import type { Piece } from '../code.ts';
import { statementsIn, type Statement } from './statements.ts';

/** One program in a pasted text: a file that it names, one of its alternatives, or all of it. */
export interface PythonProgram {
  name?: string;
  /** Its code on the lines where it was pasted, with what it takes from earlier blocks. */
  code: string;
  /** Its own lines, from 1, both ends included. */
  spans: [number, number][];
  /** It is a diff, shows a failure on purpose, or leans on blocks that it was not joined with. */
  isExcerpt: boolean;
  /** A function or a class that an earlier program defines too. */
  redeclares?: string;
  /** False for one that is there only to be imported by the block that was asked about. */
  isChosen: boolean;
}

type Read = Piece & { statements: Statement[] };

const statementsOf = (pieces: Read[]) => pieces.flatMap(({ statements }) => statements);

const definedIn = (pieces: Read[]) =>
  statementsOf(pieces).flatMap(({ kind, binds }) => (kind === 'definition' ? binds : []));

/** Of the earlier pieces, only the statements that bind what `own` uses before it binds it. */
function contextFor(own: Read[], earlier: Read[]) {
  const bound = new Set(definedIn(own));
  const wanted = new Set<string>();
  for (const { binds, uses } of statementsOf(own)) {
    // A name that stands twice in the statement that binds it may be read there first, as in `x = x + 1`.
    const isRead = (name: string) => !binds.includes(name) || uses.indexOf(name) !== uses.lastIndexOf(name);
    for (const name of uses) if (!bound.has(name) && isRead(name)) wanted.add(name);
    for (const name of binds) bound.add(name);
  }
  const candidates = statementsOf(earlier);
  const taken = new Set<Statement>();
  for (const name of wanted) {
    const found = candidates.findLast(({ binds }) => binds.includes(name));
    if (!found) continue;
    taken.add(found);
    for (const used of found.uses) wanted.add(used);
  }
  return taken;
}

/** Blocks join the program before them, as the cells of a notebook do, until one defines something a second time. */
function groupsOf(pieces: Read[]) {
  const groups: { own: Read[]; redeclares?: string }[] = [];
  const standsAlone = ({ language, showsFailure }: Read) => language === 'diff' || showsFailure;
  for (const piece of pieces) {
    const last = groups.findLast(({ own }) => own[0]!.name === piece.name);
    const redeclares = last && definedIn([piece]).find((name) => definedIn(last.own).includes(name));
    const isOther =
      piece.isAlternative && statementsOf(last?.own ?? []).some(({ kind }) => kind !== 'import');
    // Python takes such an import only at the start of a file.
    const mustBeFirst = /^from __future__ /m.test(piece.text);
    if (last && !redeclares && !isOther && !mustBeFirst && ![piece, last.own[0]!].some(standsAlone))
      last.own.push(piece);
    else groups.push({ own: [piece], redeclares });
  }
  return groups;
}

/** Sorts the pieces of a pasted text into the programs that they make, or finds the one for the block at `line`. */
export function programsOf(pieces: Piece[], line?: number): PythonProgram[] {
  const read = pieces.map((piece) => ({
    ...piece,
    statements: pieces.length > 1 ? statementsIn(piece.text) : [],
  }));
  const asked = line === undefined ? undefined : read.find(({ start, end }) => line > start && line <= end);
  if (line !== undefined && !asked) return [];
  const groups: ReturnType<typeof groupsOf> = asked
    ? read.filter((piece) => piece.name || piece === asked).map((piece) => ({ own: [piece] }))
    : groupsOf(read);

  return groups.map(({ own, redeclares }) => {
    const { name, start, language, showsFailure } = own[0]!;
    const earlier = read.filter(
      (piece) => piece.start < start && (!name || !piece.name || piece.name === name),
    );
    const context = contextFor(own, earlier);
    const lines = Array<string>(own.at(-1)!.end).fill('');
    const place = (piece: Read, from = 0, to?: number) =>
      piece.text
        .split('\n')
        .slice(from, to)
        .forEach((text, at) => (lines[piece.start + from + at] = text));
    for (const piece of earlier)
      for (const each of piece.statements) if (context.has(each)) place(piece, each.start, each.end);
    for (const piece of own) place(piece);
    const code = lines.join('\n');
    return {
      name,
      code: context.size ? code.replace(/^from __future__ .*/gm, '') : code,
      spans: own.map((piece): [number, number] => [piece.start + 1, piece.end]),
      isExcerpt:
        language === 'diff' || showsFailure === true || [...context].some(({ kind }) => kind !== 'import'),
      redeclares,
      isChosen: !asked || own[0] === asked,
    };
  });
}
