import ts from 'typescript';
import { clip, oneLine } from '../../core/text.ts';
import { printType, signaturesOf } from '../../symbols/print.ts';
import { docsOf, isCallableType, isValue, originOf, resolveAlias } from '../../symbols/symbol-facts.ts';

/** What stays the same when a name changes. */
export interface Portrait {
  docs: string;
  /** The names of its parameters, or of the options or the members that it has. */
  parts: string[];
  type: string;
}

const MAX_PARTS = 60;

function partsOfType(checker: ts.TypeChecker, type: ts.Type): string[] {
  const known = (checker.getBaseConstraintOfType(type) ?? type).getNonNullableType();
  if (known.isUnion())
    return [...new Set(known.types.slice(0, 8).flatMap((part) => partsOfType(checker, part)))];
  const isBag = known.flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection);
  const own = (member: ts.Symbol) => originOf(member) === 'package' && !member.name.startsWith('_');
  return isBag
    ? known
        .getProperties()
        .filter(own)
        .slice(0, MAX_PARTS)
        .map(({ name }) => name)
    : [];
}

/** Whether a parameter takes options or props, and not an instance of some class. */
function takesOptions(checker: ts.TypeChecker, parameter: ts.Symbol) {
  const type = checker.getTypeOfSymbol(parameter).getNonNullableType();
  return !isCallableType(type) && !((type.getSymbol()?.flags ?? 0) & ts.SymbolFlags.Class);
}

export function portraitOf(checker: ts.TypeChecker, symbol: ts.Symbol): Portrait {
  const target = resolveAlias(checker, symbol);
  const docs = clip(oneLine(docsOf(checker, target) || docsOf(checker, symbol)), 400);
  const signature = signaturesOf(checker, symbol, '')[0]?.signature;
  if (!signature) {
    const type = isValue(checker, symbol)
      ? checker.getTypeOfSymbol(target)
      : checker.getDeclaredTypeOfSymbol(target);
    return {
      docs,
      parts: partsOfType(checker, type),
      type: printType(checker, type.getNonNullableType(), 120),
    };
  }
  const result = signature.getReturnType();
  const given = signature.parameters.flatMap((parameter) => {
    const options = takesOptions(checker, parameter)
      ? partsOfType(checker, checker.getTypeOfSymbol(parameter))
      : [];
    return options.length ? options : parameter.name;
  });
  // A component is known by its props, whether it is a class or a function.
  const made =
    target.flags & ts.SymbolFlags.Class && !result.getProperty('props') ? partsOfType(checker, result) : [];
  return { docs, parts: [...given, ...made], type: printType(checker, result, 120) };
}
