import { basename, dirname, extname, join } from 'pathe';
import ts from 'typescript';
import { groupBy } from '../core/group-by.ts';
import { applyChanges } from '../core/text.ts';
import type { Piece } from '../pasted/code.ts';
import { specifiersIn } from '../pasted/imports.ts';
import { isComponentFile } from './project.ts';
import { frameworkIn } from './renditions/components.ts';
import { hasTypeSyntax, needsJsx, parseAs } from './renditions/syntax.ts';
import { localFileOf, usualAliases } from './setting/specifiers.ts';
import { topLevelOf, type Declared } from './top-level.ts';

/** One program in a pasted text: a file that it names, one of its alternatives, or all of it. */
export interface Part {
  path: string;
  /** Its code on the lines where it was pasted, with what it takes from earlier blocks. */
  code: string;
  /** Its own lines, from 1, both ends included. */
  spans: [number, number][];
  /** The text gave it its name. */
  isNamed: boolean;
  /** It is a diff, or it leans on blocks that it was not joined with, so a failed run proves nothing. */
  isExcerpt: boolean;
  /** A name that an earlier part declares too. */
  redeclares?: string;
  /** False for one that is there only to be imported by the block that was asked about. */
  isChosen: boolean;
}

type Read = Piece & ReturnType<typeof topLevelOf> & { framework?: string };

const blanked = (text: string, spans: [number, number][]) =>
  applyChanges(
    text,
    spans.map(([start, end]) => ({ start, end, text: text.slice(start, end).replace(/[^\n]/g, ' ') })),
  );

/** The piece without the given imports. */
function without({ text, declared }: Read, dropped: Declared[]) {
  const byStatement = groupBy(dropped, ({ statement }) => statement);
  return blanked(
    text,
    [...byStatement].flatMap(([statement, names]) =>
      names.length === declared.filter((each) => each.statement === statement).length
        ? [statement]
        : names.map(({ own }) => own),
    ),
  );
}

const clashOf = (piece: Read, others: Read[]) =>
  piece.declared.find(({ name, imports }) =>
    others.some(({ declared }) =>
      declared.some((other) => other.name === name && !(imports && imports === other.imports)),
    ),
  )?.name;

/** Of the earlier pieces, only the statements that declare what `own` uses, the nearest first. */
function contextFor(own: Read[], earlier: Read[]) {
  const known = new Set(own.flatMap(({ declared }) => declared.map(({ name }) => name)));
  const wanted = new Set(own.flatMap(({ uses }) => [...uses]));
  const taken = new Set<Declared>();
  for (const name of wanted) {
    const piece = known.has(name)
      ? undefined
      : earlier.findLast(({ declared }) => declared.some((each) => each.name === name));
    const found = piece?.declared.find((each) => each.name === name);
    if (!piece || !found || !(piece.parses || found.imports)) continue;
    const together = found.imports
      ? [found]
      : piece.declared.filter(({ statement }) => statement === found.statement);
    if (together.some((each) => known.has(each.name))) continue;
    for (const each of together) void (taken.add(each), known.add(each.name));
    if (!found.imports) for (const used of found.uses) wanted.add(used);
  }
  return earlier.flatMap((piece) => {
    const kept = piece.declared.filter((each) => taken.has(each));
    if (!kept.length) return [];
    const edges = [0, ...[...new Set(kept.map(({ statement }) => statement))].flat(), piece.text.length];
    const between = edges.flatMap((edge, at): [number, number][] => (at % 2 ? [] : [[edge, edges[at + 1]!]]));
    const text = blanked(
      without(
        piece,
        piece.declared.filter((each) => each.imports && !taken.has(each)),
      ),
      between,
    );
    return { start: piece.start, text, isCode: kept.some(({ imports }) => !imports) };
  });
}

/** Whether names in comments only say where the sections of one program came from, as in a bundle. */
const isOneProgram = (pieces: Read[]) =>
  pieces.every((piece, at) => !piece.framework && !clashOf(piece, pieces.slice(0, at))) &&
  !pieces.some(({ text }) => specifiersIn(text).some((specifier) => /^[.~$]|^@\//.test(specifier))) &&
  pieces.some((piece, at) => contextFor([piece], pieces.slice(0, at)).some(({ isCode }) => isCode));

/** Whether a piece has more to it than imports, which any alternative after it would share. */
const doesMore = (piece: Read) =>
  without(
    piece,
    piece.declared.filter(({ imports }) => imports),
  ).trim() !== '';

/** Blocks join the program before them for as long as they declare nothing a second time. */
function groupsOf(pieces: Read[]) {
  const groups: { own: Read[]; redeclares?: string }[] = [];
  const standsAlone = ({ framework, language, parses }: Read) =>
    Boolean(framework) || language === 'diff' || !parses;
  for (const piece of pieces) {
    const last = groups.findLast(({ own }) => own[0]!.name === piece.name);
    const redeclares = last && clashOf(piece, last.own);
    if (
      last &&
      !redeclares &&
      !(piece.isAlternative && last.own.some(doesMore)) &&
      !standsAlone(piece) &&
      !standsAlone(last.own[0]!)
    )
      last.own.push(piece);
    else groups.push({ own: [piece], redeclares });
  }
  return groups;
}

/** One block by itself, joined with the earlier ones whose names it uses, if they make one program. */
function groupAround(piece: Read, all: Read[]) {
  const own = new Set([piece]);
  for (const each of own) {
    const earlier = all.filter(
      ({ start, name }) => start < each.start && (!name || !piece.name || name === piece.name),
    );
    for (const { start } of contextFor([each], earlier)) own.add(all.find((other) => other.start === start)!);
  }
  const groups = groupsOf(all.filter((each) => own.has(each)));
  return groups.length === 1 ? groups[0]! : { own: [piece] };
}

/** `name`, with the ending that its code needs. Only a name that an answer gave may be wrong about types. */
function withFittingEnding(name: string, code: string, framework: string | undefined, isNamed: boolean) {
  if (isComponentFile(name)) return name;
  if (framework) return `${name.slice(0, -extname(name).length)}.${framework}`;
  const typed =
    isNamed && /\.jsx?$/.test(name) && hasTypeSyntax(parseAs(ts.ScriptKind.TSX, code))
      ? name.replace(/js(x?)$/, 'ts$1')
      : name;
  return typed.endsWith('.ts') && needsJsx(code) ? `${typed}x` : typed;
}

export interface Host {
  /** The file that holds the text, or the name for code that was given in a call. */
  path: string;
  /** The text is that file's own code, which keeps its name. */
  isFile: boolean;
  paths: string[];
  installed: string[];
}

/** A name for code given in a call, which must not hide a file that the code imports. */
function freeName({ path, paths }: Host, code: string) {
  const imported = specifiersIn(code).map(
    (each) => localFileOf((file) => paths.includes(file), path, each, usualAliases(''))?.path,
  );
  const stem = (file = '') => file.replace(/\.\w+$/, '');
  const isTaken = (name: string) => paths.some((other) => stem(other) === stem(name));
  let name = path;
  if (imported.some(Boolean) && isTaken(path))
    for (let count = 2; isTaken(name); count++) name = path.replace(/\.\w+$/, `-${count}$&`);
  return name;
}

/** Sorts the pieces of a pasted text into the programs that they make, or finds the one for the block at `line`. */
export function arrange(pieces: Piece[], host: Host, line?: number): Part[] {
  let read = pieces.map((piece): Read => {
    const labelled = [piece.language, extname(piece.name ?? (host.isFile ? host.path : '')).slice(1)].find(
      (each) => isComponentFile(`.${each}`),
    );
    const found = frameworkIn(piece.text, (name) => host.installed.includes(name));
    const framework =
      labelled && (found || host.isFile || !/^\s*import\b/m.test(piece.text)) ? labelled : found;
    const isAlone = pieces.length === 1 || framework;
    return {
      ...piece,
      framework,
      ...(isAlone ? { declared: [], uses: new Set(), parses: true } : topLevelOf(piece.text)),
    };
  });
  const isOne =
    read.length > 1 &&
    read.some(({ name }) => name) &&
    (isOneProgram(read) || (host.isFile && !read[0]!.name));
  if (isOne || (host.isFile && read.length === 1))
    read = read.map((piece) => ({ ...piece, name: undefined }));
  if (isOne && host.isFile)
    read = [{ ...read[0]!, end: read.at(-1)!.end, text: read.map(({ text }) => text).join('\n') }];

  const asked = line === undefined ? undefined : read.find(({ start, end }) => line > start && line <= end);
  if (line !== undefined && !asked) return [];
  const groups: ReturnType<typeof groupsOf> = asked
    ? read.filter((piece) => piece.name || piece === asked).map((piece) => groupAround(piece, read))
    : groupsOf(read);

  return groups.map(({ own, redeclares }) => {
    const { name, framework, start, language } = own[0]!;
    const earlier = read.filter(
      (piece) =>
        piece.start < own.at(-1)!.start &&
        !own.includes(piece) &&
        (!name || !piece.name || piece.name === name),
    );
    const context = framework
      ? []
      : contextFor(
          own,
          earlier.filter((piece) => piece.start < start),
        );
    // Each block of an answer tends to repeat the imports of the one before.
    const texts = own.map((piece, at) => ({
      start: piece.start,
      text: without(
        piece,
        piece.declared.filter((each) =>
          own.slice(0, at).some(({ declared }) => declared.some((other) => other.name === each.name)),
        ),
      ),
    }));
    const lines = Array<string>(own.at(-1)!.end).fill('');
    for (const each of [...context, ...texts])
      each.text.split('\n').forEach((line, at) => (lines[each.start + at] = line));
    const code = lines.join('\n');
    // A lone file keeps to the folder of the workspace's files, which its imports may name.
    const path = name ? join(dirname(host.path), read.length > 1 ? name : basename(name)) : host.path;
    return {
      path: withFittingEnding(
        host.isFile || (read.length > 1 && name) ? path : freeName({ ...host, path }, code),
        code,
        framework,
        Boolean(name),
      ),
      code,
      isChosen: !asked || own.at(-1) === asked,
      spans: (asked ? own.slice(-1) : own).map((piece): [number, number] => [piece.start + 1, piece.end]),
      isNamed: Boolean(name),
      isExcerpt: language === 'diff' || context.length > 0,
      redeclares,
    };
  });
}
