import ts from 'typescript';
import { isDynamicImport, isRequireCall } from '../../symbols/commonjs-style.ts';
import { calleeName, isCall, type Checked } from './draft.ts';
import { namesSpelled } from './node-index.ts';

export interface ImportBinding {
  specifier: string;
  form: 'default' | 'namespace' | 'named' | 'require';
  local: ts.Identifier;
  /** Absent for `require` and `await import()`. */
  declaration?: ts.ImportDeclaration;
  literal: ts.StringLiteralLike;
}

export function unwrapped(node: ts.Expression): ts.Expression {
  const wraps =
    ts.isParenthesizedExpression(node) ||
    ts.isAwaitExpression(node) ||
    ts.isNonNullExpression(node) ||
    ts.isSatisfiesExpression(node) ||
    ts.isAsExpression(node) ||
    ts.isTypeAssertionExpression(node);
  return wraps ? unwrapped(node.expression) : node;
}

export function declarationOf({ checker }: Checked, name: ts.Identifier) {
  const symbol = ts.isShorthandPropertyAssignment(name.parent)
    ? checker.getShorthandAssignmentValueSymbol(name.parent)
    : checker.getSymbolAtLocation(name);
  return symbol?.declarations?.[0];
}

/** The import that gives `name` its value, if one does so directly. */
export function importOf(checked: Checked, name: ts.Node): ImportBinding | undefined {
  const node = ts.isIdentifier(name) ? declarationOf(checked, name) : undefined;
  const local = node && ts.getNameOfDeclaration(node);
  if (!local || !ts.isIdentifier(local) || node.getSourceFile() !== checked.source) return undefined;
  const declaration = ts.findAncestor(node, ts.isImportDeclaration);
  if (declaration) {
    const literal = declaration.moduleSpecifier as ts.StringLiteral;
    const form = ts.isImportClause(node) ? 'default' : ts.isNamespaceImport(node) ? 'namespace' : 'named';
    return { specifier: literal.text, form, local, declaration, literal };
  }
  const variable = ts.isBindingElement(node) ? ts.walkUpBindingElementsAndPatterns(node) : node;
  const value = ts.isVariableDeclaration(variable) && variable.initializer && unwrapped(variable.initializer);
  if (!value || !(isRequireCall(value) || isDynamicImport(value))) return undefined;
  const [literal] = value.arguments;
  return {
    specifier: literal.text,
    form: variable !== node ? 'named' : isRequireCall(value) ? 'require' : 'namespace',
    local,
    literal,
  };
}

/** `a` in `a.b().c`. */
export function rootOf(node: ts.Expression): ts.Expression {
  const inner = unwrapped(node);
  if (isRequireCall(inner) || isDynamicImport(inner)) return inner;
  const steps =
    ts.isPropertyAccessExpression(inner) ||
    ts.isElementAccessExpression(inner) ||
    ts.isCallExpression(inner) ||
    ts.isNewExpression(inner);
  return steps ? rootOf(inner.expression) : inner;
}

/** The module that a value came from, through any calls, members, variables and callbacks. */
export function sourceModuleOf(checked: Checked, node: ts.Expression, depth = 0): string | undefined {
  const root = rootOf(node);
  if (isRequireCall(root) || isDynamicImport(root)) return root.arguments[0].text;
  if (!ts.isIdentifier(root) || depth > 8) return undefined;
  const direct = importOf(checked, root);
  if (direct) return direct.specifier;
  let declaration = declarationOf(checked, root);
  if (declaration?.getSourceFile() !== checked.source) return undefined;
  const given =
    ts.isParameter(declaration) || isEmptyVariable(declaration) ? valuesGivenTo(checked, declaration) : [];
  if (given.length) return sourceModuleOf(checked, given[0]!, depth + 1);
  if (ts.isBindingElement(declaration)) declaration = ts.walkUpBindingElementsAndPatterns(declaration);
  const owner = declaration.parent.parent;
  const from = ts.isVariableDeclaration(declaration)
    ? (declaration.initializer ?? (ts.isForOfStatement(owner) ? owner.expression : undefined))
    : ts.isParameter(declaration) && ts.isCallExpression(owner)
      ? owner.expression
      : undefined;
  return from && sourceModuleOf(checked, from, depth + 1);
}

const isEmptyVariable = (node: ts.Node): node is ts.VariableDeclaration =>
  ts.isVariableDeclaration(node) && !node.initializer && !ts.isForOfStatement(node.parent.parent);

/** What the file's own calls pass for a parameter, or what it assigns to a variable. */
export function valuesGivenTo(
  checked: Checked,
  declaration: ts.ParameterDeclaration | ts.VariableDeclaration,
) {
  if (ts.isVariableDeclaration(declaration)) {
    const uses = ts.isIdentifier(declaration.name) ? usesOf(checked, declaration.name) : [];
    const assigned = uses.filter(isAssigned).map(({ parent }) => (parent as ts.BinaryExpression).right);
    return [declaration.initializer ?? [], assigned]
      .flat()
      .filter((value) => !/^(null|undefined)$/.test(value.getText()));
  }
  const { parent: owner, dotDotDotToken } = declaration;
  const at = owner.parameters.indexOf(declaration);
  const named =
    ts.isConstructorDeclaration(owner) || ts.isVariableDeclaration(owner.parent) ? owner.parent : owner;
  const name = ts.getNameOfDeclaration(named as ts.Declaration)?.getText();
  if (!name || dotDotDotToken) return [];
  return namesSpelled(checked, name)
    .flatMap((node) => {
      const call = ts.isPropertyAccessExpression(node.parent) ? node.parent.parent : node.parent;
      return ts.isIdentifier(node) && isCall(call) && calleeName(call) === node ? call : [];
    })
    .filter((call) => checked.checker.getResolvedSignature(call)?.declaration === owner)
    .flatMap((call) => call.arguments?.[at] ?? []);
}

/** Every use of the variable that `local` declares. */
export function usesOf(checked: Checked, local: ts.Identifier) {
  return namesSpelled(checked, local.text).filter(
    (node): node is ts.Identifier =>
      ts.isIdentifier(node) &&
      node !== local &&
      declarationOf(checked, node) === local.parent &&
      node.parent !== local.parent,
  );
}

/** The literal that a constant stands for. */
export function literalBehind(checked: Checked, node: ts.Expression, depth = 0): ts.Expression {
  const inner = unwrapped(node);
  const declaration = ts.isIdentifier(inner) && depth < 8 ? declarationOf(checked, inner) : undefined;
  const value =
    declaration && ts.isVariableDeclaration(declaration) && !declaration.type && declaration.initializer;
  return value && declaration.getSourceFile() === checked.source
    ? literalBehind(checked, value, depth + 1)
    : inner;
}

export const isAssigned = (node: ts.Node) =>
  ts.isBinaryExpression(node.parent) &&
  node.parent.left === node &&
  node.parent.operatorToken.kind >= ts.SyntaxKind.FirstAssignment &&
  node.parent.operatorToken.kind <= ts.SyntaxKind.LastAssignment;

/** Whether the code only asks if the member is there, as feature detection does. */
export function isTested(node: ts.Node): boolean {
  const { parent } = node;
  if (ts.isParenthesizedExpression(parent)) return isTested(parent);
  if (ts.isTypeOfExpression(parent) || ts.isDeleteExpression(parent)) return true;
  if (ts.isPrefixUnaryExpression(parent)) return parent.operator === ts.SyntaxKind.ExclamationToken;
  if (ts.isIfStatement(parent)) return parent.expression === node;
  if (ts.isConditionalExpression(parent)) return parent.condition === node;
  if (ts.isPropertyAccessExpression(parent))
    return parent.expression === node && Boolean(parent.questionDotToken);
  if (!ts.isBinaryExpression(parent) || parent.left !== node) return false;
  return (
    /^(\?\?|\|\||&&)$/.test(parent.operatorToken.getText()) ||
    /^(undefined|null)$/.test(parent.right.getText())
  );
}

export type MemberAccess = ts.PropertyAccessExpression | ts.ElementAccessExpression;

/** `a.b`, or `a['b']`. */
export const isAccess = (node: ts.Node): node is MemberAccess =>
  ts.isPropertyAccessExpression(node) ||
  (ts.isElementAccessExpression(node) && ts.isStringLiteralLike(node.argumentExpression));

export const accessedName = (node: MemberAccess) =>
  ts.isPropertyAccessExpression(node) ? node.name : (node.argumentExpression as ts.StringLiteralLike);

/** Each `a.name` and `a['name']` of the file. */
export const accessesOf = (checked: Checked, name: string) =>
  namesSpelled(checked, name).flatMap((node) =>
    isAccess(node.parent) && accessedName(node.parent) === node ? node.parent : [],
  );
