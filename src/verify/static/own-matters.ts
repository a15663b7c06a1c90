import ts from 'typescript';
import { nodesIn } from '../../symbols/positions.ts';
import { resolveAlias } from '../../symbols/symbol-facts.ts';
import { unwrapped } from './bindings.ts';
import { isCode } from './diagnostic-codes.ts';
import { contains, isOutside, type Call, type Checked } from './draft.ts';
import { takesWhatWasInferred } from './leniency.ts';
import { overloadsOf } from './signatures.ts';

// A complaint may show a wrong idea of an API, or only that two of the project's own types disagree.

/** A value whose type nobody had to infer. */
export function isSpelledOut(value: ts.Expression) {
  const inner = unwrapped(value);
  return (
    ts.isLiteralExpression(inner) ||
    ts.isTemplateExpression(inner) ||
    ts.isObjectLiteralExpression(inner) ||
    ts.isArrayLiteralExpression(inner) ||
    inner.kind === ts.SyntaxKind.TrueKeyword ||
    inner.kind === ts.SyntaxKind.FalseKeyword
  );
}

export function declarationAt({ checker }: Checked, node: ts.Node) {
  const symbol = checker.getSymbolAtLocation(node);
  return symbol && resolveAlias(checker, symbol).declarations?.[0];
}

/** `<Name extends Path<Values>>(name: Name)`, where the project's own values decide which names there are. */
function namesOwnData(checker: ts.TypeChecker, { valueDeclaration: declared }: ts.Symbol) {
  const type =
    declared && ts.isParameter(declared) && declared.type && checker.getTypeFromTypeNode(declared.type);
  const constraint =
    type &&
    type.isTypeParameter() &&
    (type.symbol.declarations?.[0] as ts.TypeParameterDeclaration).constraint;
  return Boolean(
    constraint &&
    [...nodesIn(constraint)].some(
      (node) => ts.isTypeReferenceNode(node) && checker.getTypeFromTypeNode(node).isTypeParameter(),
    ),
  );
}

/** Whether the argument that a complaint points at is wrong only for a type that the project itself chose. */
export function isAboutOwnValue(checked: Checked, call: Call, node: ts.Node, code: number) {
  const { checker } = checked;
  const at = call.arguments?.findIndex((argument) => contains(argument, node.getStart())) ?? -1;
  if (at < 0 || isCode(code, 'count')) return false;
  const parameters = overloadsOf(checked, call).flatMap(
    ({ parameters }) => parameters[at] ?? parameters.at(-1) ?? [],
  );
  const value =
    ts.isPropertyAssignment(node.parent) && node.parent.name === node
      ? node.parent.initializer
      : call.arguments![at]!;
  if (
    value === call.arguments![at] &&
    parameters.every(
      (parameter) => takesWhatWasInferred(checker, parameter) || namesOwnData(checker, parameter),
    )
  )
    return true;
  // The shape of an object from elsewhere is inferred from the project's own code.
  const isShaped = checker.getTypeAtLocation(value).flags & ts.TypeFlags.StructuredType;
  const isOwnShape = !checker
    .getTypeAtLocation(value)
    .getProperties()
    .some(({ declarations }) => isOutside(declarations?.[0]));
  return !isSpelledOut(value) && Boolean(isShaped) && isOwnShape && !ts.isFunctionLike(value);
}
