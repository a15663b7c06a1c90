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

export const isDynamicImport = (
  node: ts.Node,
): node is ts.CallExpression & { arguments: [ts.StringLiteralLike] } =>
  ts.isCallExpression(node) &&
  node.expression.kind === ts.SyntaxKind.ImportKeyword &&
  node.arguments.length > 0 &&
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

/** Pasted code often uses `require` or `module.exports` in a module. These are the names that it takes for granted. */
export function commonJsNamesUsedBy(source: ts.SourceFile) {
  if (/\.c[jt]s$/.test(source.fileName) || !/\brequire\b|exports\b|__(dir|file)name/.test(source.text))
    return [];
  const used = [...nodesIn(source)].filter(ts.isIdentifier).filter(({ parent, text }, at, all) => {
    const isHead =
      (ts.isCallExpression(parent) || ts.isPropertyAccessExpression(parent)) && parent.expression === all[at];
    return text.startsWith('__') || isHead;
  });
  const isFree = (name: string) => source.text.includes(name) && !declares(source, name);
  const isCommonJs = COMMONJS_GLOBALS.some((name) => used.some(({ text }) => text === name) && isFree(name));
  return isCommonJs ? COMMONJS_GLOBALS.filter(isFree) : [];
}

/** Whether a file is written as CommonJS throughout, so that Node would run it as such. */
export const isWhollyCommonJs = (source: ts.SourceFile) =>
  !ts.isExternalModule(source) &&
  commonJsNamesUsedBy(source).length > 0 &&
  ![...nodesIn(source)].some(
    (node) =>
      (ts.isAwaitExpression(node) || node.kind === ts.SyntaxKind.AwaitKeyword) &&
      !ts.findAncestor(node, ts.isFunctionLike),
  );

export const parse = (path: string, text: string) =>
  ts.createSourceFile(path, text, ts.ScriptTarget.ESNext, true);

/** Declarations that give each `require("x")` in TypeScript the type of x, to go after the code. */
export function typedRequireFor(source: ts.SourceFile) {
  if (!commonJsNamesUsedBy(source).includes('require')) return '';
  const specifiers = new Set(
    [...nodesIn(source)].filter(isRequireCall).map((call) => JSON.stringify(call.arguments[0].text)),
  );
  const overloads = [...specifiers].map(
    (specifier, at) =>
      `import __touchstone${at} = require(${specifier}); declare function require(id: ${specifier}): typeof __touchstone${at};`,
  );
  return [
    '\n;',
    ...overloads,
    'declare function require(id: string): any;',
    'declare namespace require { const main: any, resolve: any, cache: any; }',
  ].join('\n');
}

const COMMONJS_VALUES: Record<string, string> = {
  module: '{ exports: {} }',
  exports: '{}',
  require: '__touchstoneCreateRequire(import.meta.url)',
  __dirname: 'import.meta.dirname',
  __filename: 'import.meta.filename',
};

/** One line that declares `names` in an ES module. */
export function commonJsPrelude(names: string[]) {
  const declared = Object.entries(COMMONJS_VALUES).filter(([name]) => names.includes(name));
  const main = names.includes('module') && names.includes('require') ? ' require.main = module;' : '';
  return `import { createRequire as __touchstoneCreateRequire } from "node:module"; const ${declared.map(([name, value]) => `${name} = ${value}`).join(', ')};${main}\n`;
}
