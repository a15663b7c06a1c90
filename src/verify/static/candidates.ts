import ts from 'typescript';
import { lastPart } from '../../core/text.ts';
import { isBuiltin } from '../../packages/node/builtin-names.ts';
import { splitSpecifier } from '../../packages/names.ts';
import { indexOf, type Entry } from '../../symbols/list.ts';
import { openModule } from '../../symbols/module.ts';
import { nameSimilarity } from '../../symbols/similarity.ts';
import { deprecationOf, isValue, resolveAlias, summaryOf } from '../../symbols/symbol-facts.ts';
import { likeness, namesInNote } from '../likeness.ts';
import { isCall, type Call, type Candidate, type Checked } from './draft.ts';
import { mentionsIn } from './package-source.ts';

const KEPT = 8;
const FLOOR = 0.2;

export const best = <T extends { score: number }>(candidates: T[], count = KEPT) =>
  candidates
    .filter(({ score }) => score >= FLOOR)
    .sort((a, b) => b.score - a.score)
    .slice(0, count);

/** The call that `node` is the callee of. */
export const callOf = (node: ts.Node): Call | undefined =>
  isCall(node.parent) && node.parent.expression === node ? node.parent : undefined;

/** Whether a symbol could be used as `use` uses the missing name: called with that many arguments, or constructed. */
function fitWith(checker: ts.TypeChecker, symbol: ts.Symbol, use: ts.Node | undefined) {
  if (!use) return 1;
  if (ts.isPartOfTypeNode(use))
    return resolveAlias(checker, symbol).flags & (ts.SymbolFlags.Type | ts.SymbolFlags.Namespace) ? 1 : 0.3;
  if (!isValue(checker, symbol)) return 0.2;
  const call = callOf(use);
  if (!call) return 1;
  const type = checker.getNonNullableType(checker.getTypeOfSymbol(resolveAlias(checker, symbol)));
  const signatures = ts.isNewExpression(call) ? type.getConstructSignatures() : type.getCallSignatures();
  const count = call.arguments?.length ?? 0;
  const takes = ({ parameters, declaration }: ts.Signature) =>
    count <= parameters.length || (declaration && ts.hasRestParameter(declaration));
  return !signatures.length ? 0.5 : signatures.some(takes) ? 1 : 0.8;
}

export interface Wanted {
  written: string;
  /** One place where the name is used, which tells what sort of thing it was meant to be. */
  use?: ts.Node;
  /** A deprecation note, which outranks any likeness. */
  note?: string;
}

export function scoreOf(
  checker: ts.TypeChecker,
  path: string,
  symbol: ts.Symbol,
  { written, use, note }: Wanted,
  docs?: string,
) {
  const name = lastPart(path);
  const deprecated = deprecationOf(checker, symbol) !== undefined;
  const noted =
    note && !deprecated ? namesInNote(note).findIndex((mentioned) => lastPart(mentioned) === name) : -1;
  if (noted >= 0) return 2 - 0.1 * noted + (note!.includes(path) ? 0.2 : 0);
  const score = likeness(written, { name, docs: docs ?? summaryOf(checker, symbol, 300), deprecated });
  return score < FLOOR ? score : score * fitWith(checker, symbol, use);
}

export const amongSymbols = (checker: ts.TypeChecker, symbols: ts.Symbol[], wanted: Wanted) =>
  best(
    symbols.map((symbol) => ({
      name: symbol.name,
      symbol,
      score: scoreOf(checker, symbol.name, symbol, wanted),
    })),
  );

/** A module's exports and their members, in a program of its own, so that it need not be one the code imports. */
function indexOfModule({ env }: Checked, specifier: string) {
  try {
    const module = openModule(env, {}, specifier);
    return { checker: module.checker, index: module.exports ? indexOf(module, module.exports) : [] };
  } catch {
    return undefined;
  }
}

const isInstanceMember = ({ symbol }: Entry) =>
  Boolean(
    symbol.valueDeclaration &&
    ts.isClassElement(symbol.valueDeclaration) &&
    !(ts.getCombinedModifierFlags(symbol.valueDeclaration) & ts.ModifierFlags.Static),
  );

export type Found = Omit<Candidate, 'changes'> & {
  specifier: string;
  /** Reached through a value, not an import. */ onInstance: boolean;
  checker: ts.TypeChecker;
};

/** The best of a module's exports and, at a discount, of the members one level down. */
export function amongExports(checked: Checked, specifier: string, wanted: Wanted): Found[] {
  const { checker, index = [] } = indexOfModule(checked, specifier) ?? {};
  const topLevel = new Map(index.map((entry) => [entry.name, entry.symbol]));
  const scored = index.map((entry) => {
    const owner = entry.name.includes('.')
      ? topLevel.get(entry.name.slice(0, entry.name.lastIndexOf('.')))
      : undefined;
    const onInstance = Boolean(owner) && (isInstanceMember(entry) || !isValue(checker!, owner!));
    const score = scoreOf(checker!, entry.name, entry.symbol, wanted, entry.docs);
    const discount = !owner || entry.name.startsWith('default.') ? 1 : onInstance ? 0.6 : 0.85;
    return {
      name: entry.name,
      symbol: entry.symbol,
      score: score * discount,
      specifier,
      onInstance,
      checker: checker!,
    };
  });
  return best(scored.filter(({ name }) => name !== 'default'));
}

/** The same name in another entry point of the package. */
export function inOtherEntryPoints(checked: Checked, specifier: string, written: string): Found[] {
  if (isBuiltin(specifier)) return [];
  const { env } = checked;
  const { name } = splitSpecifier(specifier);
  const files = mentionsIn(env, name, written).filter((file) => file.startsWith(`${env.folderOf(name)}/`));
  const closeness = (entry: string) => {
    const runs = env.runtimeFileOf(entry) ?? '';
    const stem = runs.replace(/(\/index)?\.[cm]?js$/, '');
    return files.includes(runs)
      ? 2
      : files.some((file) => file.startsWith(stem))
        ? 1 + nameSimilarity(written, entry.split('/').at(-1)!)
        : 0;
  };
  const likely = files.length
    ? env
        .entryPointsOf(name)
        .filter((entry) => entry !== specifier)
        .slice(0, 400)
    : [];
  const ranked = likely
    .map((entry) => ({ entry, score: closeness(entry) }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score);
  for (const { entry } of ranked.slice(0, 3)) {
    const { checker, index = [] } = indexOfModule(checked, entry) ?? {};
    const found = index.find((candidate) => candidate.name === written);
    if (found)
      return [
        {
          name: written,
          symbol: found.symbol,
          score: 1.2,
          specifier: entry,
          onInstance: false,
          checker: checker!,
        },
      ];
  }
  return [];
}
