import ts from 'typescript';
import type { Environments } from '../../symbols/environment.ts';
import { nodeAt } from '../../symbols/positions.ts';
import { printSymbol } from '../../symbols/print.ts';
import type { Position, ProjectData } from '../../symbols/project.ts';
import { loadComponentTools } from '../../symbols/renditions/components.ts';
import { deprecationNote, deprecationOf, propertiesOf, resolveAlias } from '../../symbols/symbol-facts.ts';
import {
  cluesInNote,
  cluesInPackage,
  joinedClues,
  predecessorsInPackage,
  type Clues,
} from '../fixes/clues.ts';
import { namesInNote } from '../fixes/notes.ts';
import { portraitOf } from '../fixes/portrait.ts';
import { accessAt } from './access.ts';
import { isFault, partsOf, type Checked } from './draft.ts';
import { createExaminer } from './examine.ts';
import { exportsAt } from './imports.ts';
import { typesMention } from './package-source.ts';

const MAX_NEIGHBOURS = 400;

/** A name in some code that one version of a package lacks. */
export interface Question extends Position {
  lacking: string;
  symbol: string;
  /** It is an export, a member or an option, and so is spelled in the types of any version that has it. */
  isName: boolean;
  /** For a version that may tell what to use instead: how it stands to the one that lacks the name. */
  asks?: 'older' | 'newer';
}

/** `exists` is `undefined` where no types can tell. */
export interface Answer {
  exists: boolean | undefined;
  clues?: Clues;
}

/** The symbol that a name stands for, and all the others that could stand there. */
function meaningOf(checked: Checked, node: ts.Node) {
  const { checker } = checked;
  const literal = node.parent.parent;
  const isOption = ts.isObjectLiteralExpression(literal) || ts.isJsxAttributes(literal);
  const access = isOption ? undefined : accessAt(checked, node);
  const owner = isOption ? checker.getContextualType(literal) : access?.type;
  const neighbours = ts.isImportSpecifier(node.parent)
    ? exportsAt(checked, node.parent.parent.parent.parent.moduleSpecifier as ts.StringLiteral).map(
        ({ symbol }) => symbol,
      )
    : owner && partsOf(owner.getNonNullableType()).flatMap((part) => propertiesOf(checker, part));
  const named = neighbours?.find(({ name }) => name === (access?.written ?? node.getText()));
  return {
    isOption,
    neighbours,
    symbol: named ?? (isOption ? undefined : checker.getSymbolAtLocation(node)),
  };
}

/** An old name is often kept for a while as an alias of the new one. A type that many share tells nothing. */
function twinsOf({ checker }: Checked, symbol: ts.Symbol, neighbours: ts.Symbol[] = []) {
  const printed = (each: ts.Symbol) => printSymbol(checker, each, '').replace(/^\?/, '');
  const own = printed(symbol);
  if (neighbours.length > MAX_NEIGHBOURS || !/[A-Z]/.test(own)) return [];
  const twins = neighbours.filter((each) => each.name !== symbol.name && printed(each) === own);
  return twins.length <= 2 ? twins.map(({ name }) => name) : [];
}

function cluesAbout(
  checked: Checked,
  symbol: ts.Symbol,
  neighbours: ts.Symbol[] | undefined,
  { lacking, symbol: name, asks }: Question,
) {
  const { checker, env } = checked;
  const former = {
    ...portraitOf(checker, symbol),
    neighbours: neighbours?.map((each) => each.name),
    twins: twinsOf(checked, symbol, neighbours),
  };
  const quoteOf = (noted: ts.Symbol, note: string) => ({
    text: `${noted.name}: @deprecated ${note}`,
    file: env
      .relative(resolveAlias(checker, noted).declarations?.[0]?.getSourceFile().fileName ?? lacking)
      .replace(/.*node_modules\//, ''),
    version: env.installed(lacking)?.version ?? '',
  });
  if (asks === 'older') {
    // One overload may carry the note for all.
    const note =
      deprecationOf(checker, symbol) ??
      resolveAlias(checker, symbol).declarations?.map(deprecationNote).find(Boolean);
    return joinedClues(
      note ? cluesInNote(note, quoteOf(symbol, note)) : undefined,
      cluesInPackage(env, lacking, name),
      { successors: [], former },
    );
  }
  // What a newer version deprecates in favour of the name is what the older one has in its place.
  const successors = (neighbours ?? []).flatMap((other) => {
    const note = deprecationOf(checker, other) ?? '';
    const isReplaced = namesInNote(note)
      .slice(0, 2)
      .some((path) => path.split('.').at(-1) === name);
    return isReplaced
      ? { path: other.name, weight: 1, reason: 'note' as const, quote: quoteOf(other, note) }
      : [];
  });
  return joinedClues({ successors, former }, predecessorsInPackage(env, lacking, name));
}

export function createLookUp(environments: Environments) {
  const { open, examine } = createExaminer(environments);

  /** Whether the name means something with these packages, and what they tell of it. */
  return async function lookUp(project: ProjectData, path: string, question: Question): Promise<Answer> {
    const { lacking, symbol: name, asks } = question;
    // Most versions never spell the name, and reading their text is far quicker than compiling it.
    if (
      question.isName &&
      !project.folder &&
      typesMention(environments(project, path), lacking, name) === false
    )
      return { exists: false };
    await loadComponentTools(project);
    const { checked, drafts } = examine(open(project, path, project.inPlace ? { purpose: 'lookup' } : {}));
    const node = nodeAt(checked.source, checked.rendition.offsetAt(question));
    if (drafts.some((draft) => draft.node === node && isFault(draft))) return { exists: false };
    if (ts.isStringLiteralLike(node) && !ts.isElementAccessExpression(node.parent)) return { exists: true };

    const untyped = drafts.some(({ kind }) => kind === 'untyped-import' || kind === 'not-generated');
    const { isOption, symbol, neighbours } = meaningOf(checked, node);
    if (symbol && (isOption || resolveAlias(checked.checker, symbol).declarations))
      return { exists: true, clues: asks && cluesAbout(checked, symbol, neighbours, question) };
    // Without a type to hold it against, an option passes for the wrong reason.
    if (isOption) return { exists: untyped || drafts.some(isFault) ? undefined : true };
    return { exists: untyped ? undefined : false };
  };
}
