import ts from 'typescript';
import { groupBy } from '../core/group-by.ts';
import { clip } from '../core/text.ts';
import { printSymbol, printType, signaturesOf } from './print.ts';
import { docsOf, originOf, propertiesOf } from './symbol-facts.ts';

/** A property as all the branches of a union have it. */
export interface Field {
  /** The declaration that says most. */
  symbol: ts.Symbol;
  /** Its declaration in each branch that accepts a value for it. */
  variants: ts.Symbol[];
  /** Whether another branch lacks it or forbids it. */
  isPartial: boolean;
}

export const plainField = (symbol: ts.Symbol): Field => ({ symbol, variants: [symbol], isPartial: false });

/** The kinds of object that a value of this type may be. A conditional or generic type stands for all that it allows. */
export function branchesOf(checker: ts.TypeChecker, type: ts.Type) {
  const constraint = checker.getBaseConstraintOfType(type) ?? type;
  return (constraint.isUnion() ? constraint.types : [constraint]).filter(
    ({ flags }) => flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection),
  );
}

/** `name?: never` is how one branch rules out a property that belongs to another. */
const isForbidden = (checker: ts.TypeChecker, property: ts.Symbol) =>
  Boolean(checker.getTypeOfSymbol(property).flags & (ts.TypeFlags.Never | ts.TypeFlags.Undefined));

/** Every property that any of the branches has, apart from the language's own. */
export function fieldsOf(checker: ts.TypeChecker, branches: ts.Type[]): Field[] {
  const properties = branches
    .flatMap((branch) => propertiesOf(checker, branch))
    .filter((property) => originOf(property) !== 'language');
  return [...groupBy(properties, ({ name }) => name).values()].map((all) => {
    const variants = all.length > 1 ? all.filter((property) => !isForbidden(checker, property)) : all;
    if (!variants.length) return plainField(all[0]!);
    return {
      symbol: variants.find((variant) => docsOf(checker, variant)) ?? variants[0]!,
      variants,
      isPartial: variants.length < branches.length,
    };
  });
}

/** A function is printed as its signature, which would not show that it may be left out. */
function printProperty(checker: ts.TypeChecker, property: ts.Symbol, max: number) {
  const needsMark = property.flags & ts.SymbolFlags.Optional && signaturesOf(checker, property, '').length;
  return printSymbol(checker, property, property.name + (needsMark ? '?' : ''), max);
}

function printVariants(checker: ts.TypeChecker, { symbol, variants }: Field, max: number) {
  if (variants.length === 1) return printProperty(checker, symbol, max);
  const types = new Set(variants.map((variant) => checker.getTypeOfSymbol(variant)));
  const texts = new Set(
    [...types].map((type) => printType(checker, type, max).replace(/ \| undefined$/, '')),
  );
  const optional = variants.find(({ flags }) => flags & ts.SymbolFlags.Optional);
  if (texts.size === 1) return printProperty(checker, optional ?? symbol, max);
  const union = [...texts].map((text) => (/^[(<].*=>/.test(text) ? `(${text})` : text)).join(' | ');
  return clip(`${symbol.name}${optional ? '?' : ''}: ${union}`, max);
}

/** A field in one line, with every type that a branch accepts for it. */
export const printField = (checker: ts.TypeChecker, field: Field, max: number) =>
  printVariants(checker, field, max) + (field.isPartial ? ' (in some branches)' : '');
