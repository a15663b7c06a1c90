import ts from 'typescript';
import { nodesIn } from './positions.ts';

export const isRequireCall = (
  node: ts.Node,
): node is ts.CallExpression & { arguments: [ts.StringLiteralLike] } =>
  ts.isCallExpression(node) &&
  ts.isIdentifier(node.expression) &&
  node.expression.text === 'require' &&
  node.arguments.length === 1 &&
  ts.isStringLiteralLike(node.arguments[0]!);

const COMMONJS_GLOBALS = ['require', 'module', 'exports', '__dirname', '__filename'];

function declares(source: ts.SourceFile, name: string) {
  for (const node of nodesIn(source)) {
    const binds =
      ts.isVariableDeclaration(node) ||
      ts.isFunctionDeclaration(node) ||
      ts.isImportClause(node) ||
      ts.isImportSpecifier(node) ||
      ts.isNamespaceImport(node) ||
      ts.isBindingElement(node);
    if (binds && node.name && ts.isIdentifier(node.name) && node.name.text === name) return true;
  }
  return false;
}

/** Pasted code often uses `require` without declaring it. These are the CommonJS names that it takes for granted. */
export function commonJsNamesUsedBy(source: ts.SourceFile) {
  if (
    /\.c[jt]s$/.test(source.fileName) ||
    !/\brequire\s*[(.]/.test(source.text) ||
    declares(source, 'require')
  )
    return [];
  const requires = [...nodesIn(source)].some(
    (node) =>
      ts.isIdentifier(node) &&
      node.text === 'require' &&
      (ts.isCallExpression(node.parent) ||
        (ts.isPropertyAccessExpression(node.parent) && node.parent.expression === node)),
  );
  return requires
    ? COMMONJS_GLOBALS.filter((name) => source.text.includes(name) && !declares(source, name))
    : [];
}

export const parse = (path: string, text: string) =>
  ts.createSourceFile(path, text, ts.ScriptTarget.ESNext, true);

/** Declarations that give each `require("x")` the type of x. They go after the code, so that no position moves. */
export function withTypedRequire(path: string, text: string) {
  if (!/\.m?tsx?$/.test(path) || !text.includes('require')) return text;
  const source = parse(path, text);
  if (!commonJsNamesUsedBy(source).includes('require')) return text;
  const specifiers = new Set(
    [...nodesIn(source)].filter(isRequireCall).map((call) => JSON.stringify(call.arguments[0].text)),
  );
  const overloads = [...specifiers].map(
    (specifier, at) =>
      `import __touchstone${at} = require(${specifier}); declare function require(id: ${specifier}): typeof __touchstone${at};`,
  );
  return [
    text,
    ';',
    ...overloads,
    'declare function require(id: string): any;',
    'declare namespace require { const main: any, resolve: any, cache: any; }',
  ].join('\n');
}
