import ts from 'typescript';
import { isCallableType, originOf } from '../../symbols/symbol-facts.ts';
import {
  accessedName,
  accessesOf,
  declarationOf,
  isAccess,
  isAssigned,
  unwrapped,
  usesOf,
  valuesGivenTo,
} from './bindings.ts';
import { isCall, type Checked } from './draft.ts';

const MAX_DEPTH = 12;

export const isAny = (type: ts.Type) => Boolean(type.flags & ts.TypeFlags.Any);

function valuesOf(checked: Checked, node: ts.Expression): ts.Expression[] {
  if (isAccess(node) && node.expression.kind === ts.SyntaxKind.ThisKeyword) {
    const owner = ts.findAncestor(node, ts.isClassLike);
    return accessesOf(checked, accessedName(node).text)
      .filter(
        (other) =>
          isAssigned(other) &&
          other.getText() === node.getText() &&
          ts.findAncestor(other, ts.isClassLike) === owner,
      )
      .map(({ parent }) => (parent as ts.BinaryExpression).right);
  }
  const declaration = ts.isIdentifier(node) ? declarationOf(checked, node) : undefined;
  const isUntyped =
    declaration &&
    (ts.isParameter(declaration) || ts.isVariableDeclaration(declaration)) &&
    !declaration.type;
  return isUntyped && declaration.getSourceFile() === checked.source
    ? valuesGivenTo(checked, declaration)
    : [];
}

/** What a parameter is given by the functions that its own function is passed to by name. */
function typesAsCallback(checked: Checked, node: ts.Expression) {
  const { checker } = checked;
  const parameter = ts.isIdentifier(node) ? declarationOf(checked, node) : undefined;
  if (
    !parameter ||
    !ts.isParameter(parameter) ||
    parameter.type ||
    parameter.getSourceFile() !== checked.source
  )
    return [];
  const owner = parameter.parent;
  const { name } = ts.isVariableDeclaration(owner.parent) ? owner.parent : owner;
  const passed =
    name && ts.isIdentifier(name)
      ? usesOf(checked, name).filter((use) => isCall(use.parent) && use.parent.expression !== use)
      : [];
  return passed.map((use) => {
    const [signature] = checker.getContextualType(use)?.getNonNullableType().getCallSignatures() ?? [];
    const given =
      signature &&
      signature.parameters.length >= owner.parameters.length &&
      signature.parameters[owner.parameters.indexOf(parameter)];
    return given ? checker.getTypeOfSymbol(given) : undefined;
  });
}

function recovered(checked: Checked, node: ts.Expression, depth: number): ts.Type | undefined {
  const { checker } = checked;
  const own = checker.getTypeAtLocation(node);
  if (!isAny(own)) return own;
  if (depth > MAX_DEPTH) return undefined;
  const of = (inner: ts.Expression) => recovered(checked, inner, depth + 1)?.getNonNullableType();
  if (ts.isParenthesizedExpression(node) || ts.isNonNullExpression(node)) return of(node.expression);
  if (ts.isAwaitExpression(node)) {
    const promised = of(node.expression);
    return promised && checker.getAwaitedType(promised);
  }
  if (isCall(node)) {
    const callee = of(node.expression);
    const signatures =
      callee && isCallableType(callee)
        ? ts.isNewExpression(node)
          ? callee.getConstructSignatures()
          : callee.getCallSignatures()
        : [];
    const results = new Set(signatures.map((signature) => signature.getReturnType()));
    // What a generic function returns depends on its arguments, which only the compiler can weigh.
    return results.size === 1 && !signatures.some(({ typeParameters }) => typeParameters)
      ? [...results][0]
      : undefined;
  }
  if (isAccess(node) && node.expression.kind !== ts.SyntaxKind.ThisKeyword) {
    const member = of(node.expression)?.getProperty(accessedName(node).text);
    return member && checker.getTypeOfSymbol(member);
  }
  const types = new Set([...valuesOf(checked, node).map(of), ...typesAsCallback(checked, node)]);
  return types.size === 1 ? [...types][0] : undefined;
}

/**
 * The type of a value. Where the compiler has only `any` because a parameter or a variable has no annotation,
 * it is the type of what the file puts there. A written `any` is left alone: its author doubts the types.
 */
export const typeOf = (checked: Checked, node: ts.Expression) =>
  recovered(checked, node, 0) ?? checked.checker.getTypeAtLocation(node);

/** The type that a package gives a value, where the code hides it with a cast or an annotation of `any`. */
export function typeUnderAny(checked: Checked, node: ts.Expression) {
  if (!isAny(typeOf(checked, node))) return undefined;
  const inner = unwrapped(node);
  const declaration =
    ts.isIdentifier(inner) && isAny(typeOf(checked, inner)) ? declarationOf(checked, inner) : undefined;
  const given =
    declaration &&
    (ts.isParameter(declaration) || ts.isVariableDeclaration(declaration)) &&
    declaration.getSourceFile() === checked.source;
  const types = new Set(
    (given ? valuesGivenTo(checked, declaration) : [inner]).map((value) => {
      const bare = ts.isAsExpression(value) ? value.expression : value;
      return typeOf(checked, bare).getNonNullableType();
    }),
  );
  const [type] = types;
  return types.size === 1 && type!.getProperties().some((member) => originOf(member) === 'package')
    ? type
    : undefined;
}
