import ts from 'typescript';
import { lastPart } from '../../core/text.ts';
import { splitSpecifier } from '../../packages/names.ts';
import { isBuiltin } from '../../packages/node/builtin-names.ts';
import { indexOf, type Entry } from '../../symbols/list.ts';
import { openModule } from '../../symbols/module.ts';
import { nameSimilarity } from '../../symbols/similarity.ts';
import { deprecationOf, isValue, originOf, resolveAlias, summaryOf } from '../../symbols/symbol-facts.ts';
import { NO_CLUES, type Clues } from '../fixes/clues.ts';
import { portraitOf } from '../fixes/portrait.ts';
import { weigh, type Weighed } from '../fixes/weigh.ts';
import { likeness } from '../likeness.ts';
import { isCall, type Call, type Candidate, type Checked } from './draft.ts';
import { mentionsIn } from './package-source.ts';

const KEPT = 12;
const FLOOR = 0.2;
const FEW = { names: 25, fitting: 5, score: 0.31 };
const TAKES_WHAT_IS_GIVEN = 0.25;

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
  clues?: Clues;
}

const isHook = (name: string) => /^use[A-Z]/.test(name);

/** A hook is no component, and neither is a value's member a hook. */
function fitOfName(name: string, { written, use }: Wanted) {
  if (use?.parent && (ts.isJsxOpeningLikeElement(use.parent) || ts.isJsxClosingElement(use.parent)))
    return /^[A-Z]/.test(name) ? 1 : 0.1;
  return use && isHook(name) !== isHook(written) ? 0.6 : 1;
}

/** The props or the options that the code gives where it uses the name. */
function partsGivenAt(use: ts.Node | undefined) {
  const given =
    use?.parent && ts.isJsxOpeningLikeElement(use.parent)
      ? use.parent.attributes
      : use?.parent && callOf(use)?.arguments?.find(ts.isObjectLiteralExpression);
  return given ? [...given.properties].flatMap(({ name }) => name?.getText() ?? []) : [];
}

export function scoreOf(
  checker: ts.TypeChecker,
  path: string,
  symbol: ts.Symbol,
  wanted: Wanted,
  docs?: string,
): Weighed {
  const { written, use, clues = NO_CLUES } = wanted;
  const name = lastPart(path);
  const deprecated = deprecationOf(checker, symbol) !== undefined;
  const said = `${docs ?? summaryOf(checker, symbol, 300)} ${clues.entryFor?.(name) ?? ''}`.trim();
  const alike = likeness(written, { name, docs: said, deprecated });
  const weighed = weigh(path, alike, clues, () => portraitOf(checker, symbol));
  const given = weighed.score >= FLOOR || weighed.reason === 'new' ? partsGivenAt(use) : [];
  const taken = given.length ? portraitOf(checker, symbol).parts : [];
  if (given.length && given.every((part) => taken.includes(part))) weighed.score += TAKES_WHAT_IS_GIVEN;
  if (weighed.score < FLOOR) return weighed;
  const fit = fitWith(checker, symbol, use) * fitOfName(name, wanted);
  // A successor may well be called in another way.
  const isNamed = weighed.reason === 'note' || weighed.reason === 'manual';
  return { ...weighed, score: weighed.score * (isNamed ? Math.sqrt(fit) * (deprecated ? 0.6 : 1) : fit) };
}

/** For names that do not stand where the missing one stood, of which the other version's neighbours tell nothing. */
export const fromAfar = (clues: Clues): Clues => ({ ...clues, former: undefined });

export const amongSymbols = (checker: ts.TypeChecker, symbols: ts.Symbol[], wanted: Wanted) =>
  best(
    symbols.map((symbol) => ({
      name: symbol.name,
      symbol,
      ...scoreOf(checker, symbol.name, symbol, wanted),
    })),
  );

/** Where there are only a few names to choose from, those that could be used in that way are worth seeing. They get no edit. */
export function theFewThatFit(
  checker: ts.TypeChecker,
  symbols: ts.Symbol[],
  fits: (symbol: ts.Symbol) => boolean,
): Candidate[] {
  const own = symbols.filter((symbol) => originOf(symbol) === 'package' && !symbol.name.startsWith('_'));
  const fitting =
    own.length <= FEW.names
      ? own.filter((symbol) => deprecationOf(checker, symbol) === undefined && fits(symbol))
      : [];
  return fitting.length <= FEW.fitting
    ? fitting.map((symbol) => ({
        name: symbol.name,
        symbol,
        score: FEW.score,
        reason: 'listed',
        changes: [],
      }))
    : [];
}

/** A module's exports and their members, in a program of its own, so that it need not be one the code imports. */
export function indexOfModule({ env }: Checked, specifier: string) {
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
  /** Reached through a value, not an import. */
  onInstance: boolean;
  checker: ts.TypeChecker;
};

/** The best of a module's exports and, at a discount, of the members one level down. */
export function amongExports(checked: Checked, specifier: string, wanted: Wanted): Found[] {
  const { checker, index = [] } = indexOfModule(checked, specifier) ?? {};
  const topLevel = new Map(index.map((entry) => [entry.name, entry.symbol]));
  const afar = { ...wanted, clues: wanted.clues && fromAfar(wanted.clues) };
  const scored = index.map((entry) => {
    const owner = entry.name.includes('.')
      ? topLevel.get(entry.name.slice(0, entry.name.lastIndexOf('.')))
      : undefined;
    const onInstance = Boolean(owner) && (isInstanceMember(entry) || !isValue(checker!, owner!));
    const discount = !owner || entry.name.startsWith('default.') ? 1 : onInstance ? 0.6 : 0.85;
    const { score, ...why } = scoreOf(
      checker!,
      entry.name,
      entry.symbol,
      discount < 1 ? afar : wanted,
      entry.docs,
    );
    return {
      name: entry.name,
      symbol: entry.symbol,
      score: score * discount,
      ...why,
      ...(lastPart(entry.name) === wanted.written && !onInstance && { reason: 'moved' as const }),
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
        .filter((entry) => entry !== specifier && !/\/(_|internals?\/)/.test(entry))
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
          score: 1.5,
          reason: 'moved',
          specifier: entry,
          onInstance: false,
          checker: checker!,
        },
      ];
  }
  return [];
}
