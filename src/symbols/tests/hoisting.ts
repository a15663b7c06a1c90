import ts from 'typescript';
import { isDynamicImport } from '../commonjs-style.ts';
import { nodesIn } from '../positions.ts';
import { TEST_HOOKS } from './hooks.ts';

// A mock must be registered before the modules that it affects are loaded, though it is written after the imports.
// These transformers run last, on JavaScript, so the source map follows whatever they move.

const { factory } = ts;
const hook = (name: string, ...args: ts.Expression[]) =>
  factory.createCallExpression(
    factory.createPropertyAccessExpression(factory.createIdentifier(TEST_HOOKS), name),
    undefined,
    args,
  );

/** Hoisted calls need these: the runner's own API, and the probe of a verification. */
const LOADS_FIRST = /^(vitest|@jest\/globals)$|\/__probe__\.js$/;

function isApi(node: ts.Expression, names: RegExp): boolean {
  if (ts.isIdentifier(node)) return names.test(node.text);
  // Either the call before it in a chain, or a probe that hands on its first argument.
  return (
    ts.isCallExpression(node) &&
    ts.isPropertyAccessExpression(node.expression) &&
    [node.expression.expression, ...node.arguments.slice(0, 1)].some((inner) => isApi(inner, names))
  );
}

function calls(node: ts.Node | undefined, api: RegExp, methods: RegExp): node is ts.CallExpression {
  const call = node && ts.isAwaitExpression(node) ? node.expression : node;
  return (
    call !== undefined &&
    ts.isCallExpression(call) &&
    ts.isPropertyAccessExpression(call.expression) &&
    methods.test(call.expression.name.text) &&
    isApi(call.expression.expression, api)
  );
}

const declarationsOf = (node: ts.Node) =>
  ts.isVariableStatement(node) ? [...node.declarationList.declarations] : [];

const VI = /^(vi|vitest)$/;

const isHoistedByVitest = (node: ts.Node) =>
  ts.isExpressionStatement(node)
    ? calls(node.expression, VI, /^(mock|unmock|hoisted)$/)
    : declarationsOf(node).some(({ initializer }) => calls(initializer, VI, /^hoisted$/));

/** `import { a } from 'x'` as `let a; await link(import.meta.filename, 'x', [['a', (value) => (a = value)]])`. */
function asLateImport(node: ts.ImportDeclaration): ts.Statement[] {
  const { name, namedBindings: named } = node.importClause ?? {};
  const bound: [string, ts.Identifier][] = name ? [['default', name]] : [];
  if (named && ts.isNamespaceImport(named)) bound.push(['*', named.name]);
  else
    for (const part of named?.elements ?? []) bound.push([(part.propertyName ?? part.name).text, part.name]);
  const value = factory.createIdentifier('__value');
  const setters = bound.map(([exported, local]) =>
    factory.createArrayLiteralExpression([
      factory.createStringLiteral(exported),
      factory.createArrowFunction(
        undefined,
        undefined,
        [factory.createParameterDeclaration(undefined, undefined, value)],
        undefined,
        undefined,
        factory.createAssignment(local, value),
      ),
    ]),
  );
  const meta = factory.createMetaProperty(ts.SyntaxKind.ImportKeyword, factory.createIdentifier('meta'));
  const link = hook('link', meta, node.moduleSpecifier, factory.createArrayLiteralExpression(setters));
  const locals = bound.map(([, local]) => factory.createVariableDeclaration(local));
  return [
    ...locals.map((local) =>
      factory.createVariableStatement(
        undefined,
        factory.createVariableDeclarationList([local], ts.NodeFlags.Let),
      ),
    ),
    ts.setSourceMapRange(factory.createExpressionStatement(factory.createAwaitExpression(link)), node),
  ];
}

/** As Vitest does: the calls go to the top of the file from any depth, and the imports run after them. */
export const hoistForVitest: ts.TransformerFactory<ts.SourceFile> = (context) => (source) => {
  if (!/\b(mock|unmock|hoisted|doMock|doUnmock)\b/.test(source.text)) return source;
  const hoisted: ts.Statement[] = [];
  function visit(node: ts.Node): ts.Node {
    const [first] = ts.isCallExpression(node) ? node.arguments : [];
    const path = first && ts.isAwaitExpression(first) ? first.expression : first;
    // `vi.mock(import('./db'))` is written for the sake of types, and loads nothing.
    if (path && isDynamicImport(path) && calls(node, VI, /^(mock|unmock|doMock|doUnmock)$/))
      return factory.updateCallExpression(node, node.expression, undefined, [
        path.arguments[0],
        ...node.arguments.slice(1),
      ]);
    const visited = ts.visitEachChild(node, visit, context);
    if (!isHoistedByVitest(visited)) return visited;
    hoisted.push(visited as ts.Statement);
    return factory.createEmptyStatement();
  }
  const { statements } = ts.visitEachChild(source, visit, context);
  if (!hoisted.length) return factory.updateSourceFile(source, statements);
  const imports = statements.filter(ts.isImportDeclaration);
  const isFirst = ({ moduleSpecifier }: ts.ImportDeclaration) =>
    LOADS_FIRST.test((moduleSpecifier as ts.StringLiteral).text);
  return factory.updateSourceFile(source, [
    ...imports.filter(isFirst),
    ...hoisted,
    ...imports.filter((node) => !isFirst(node)).flatMap(asLateImport),
    ...statements.filter((node) => !ts.isImportDeclaration(node)),
  ]);
};

const isHoistedByJest = (node: ts.Node) =>
  ts.isExpressionStatement(node) &&
  calls(node.expression, /^jest$/, /^(mock|unmock|deepUnmock|enableAutomock|disableAutomock)$/);

function requiresFirst({ initializer }: ts.VariableDeclaration): boolean {
  const [argument] = initializer && ts.isCallExpression(initializer) ? initializer.arguments : [];
  const [specifier] = argument && ts.isCallExpression(argument) ? argument.arguments : [argument];
  return specifier !== undefined && ts.isStringLiteral(specifier) && isFirstForJest(specifier.text);
}

const isFirstForJest = (specifier: string) => LOADS_FIRST.test(specifier) || /\/jsx-runtime$/.test(specifier);

/** Whether computing it earlier can change nothing. */
const isPure = (node: ts.Expression): boolean =>
  ts.isLiteralExpression(node) ||
  ts.isFunctionLike(node) ||
  [ts.SyntaxKind.TrueKeyword, ts.SyntaxKind.FalseKeyword, ts.SyntaxKind.NullKeyword].includes(node.kind) ||
  (ts.isPrefixUnaryExpression(node) && isPure(node.operand)) ||
  (ts.isArrayLiteralExpression(node) && node.elements.every(isPure)) ||
  (ts.isObjectLiteralExpression(node) &&
    node.properties.every((part) =>
      ts.isPropertyAssignment(part) ? isPure(part.initializer) : ts.isFunctionLike(part),
    ));

function hoistedInBlock(statements: readonly ts.Statement[]) {
  const mocks = statements.filter(isHoistedByJest);
  if (!mocks.length) return statements;
  const used = new Set(
    mocks.flatMap((mock) => [...nodesIn(mock)].filter(ts.isIdentifier).map(({ text }) => text)),
  );
  const isConstantOfMock = ({ name, initializer }: ts.VariableDeclaration) =>
    ts.isIdentifier(name) && used.has(name.text) && initializer !== undefined && isPure(initializer);
  const isNeeded = (node: ts.Statement) =>
    ts.isExpressionStatement(node)
      ? ts.isStringLiteral(node.expression)
      : ts.isVariableStatement(node) &&
        declarationsOf(node).every((each) => requiresFirst(each) || isConstantOfMock(each));
  return [...new Set([...statements.filter(isNeeded), ...mocks, ...statements])];
}

/** As babel-jest does: the calls go to the top of their block, with the plain constants that they use. */
export const hoistForJest: ts.TransformerFactory<ts.SourceFile> = (context) => (source) => {
  function visit(node: ts.Node): ts.Node {
    const visited = ts.visitEachChild(node, visit, context);
    // The compiler's own helper copies a module, and a spy on the copy would be seen by nobody else.
    if (
      ts.isCallExpression(visited) &&
      ts.isIdentifier(visited.expression) &&
      visited.expression.text === '__importStar'
    )
      return hook('namespaceOf', ...visited.arguments);
    if (ts.isBlock(visited)) return factory.updateBlock(visited, hoistedInBlock(visited.statements));
    return ts.isSourceFile(visited)
      ? factory.updateSourceFile(visited, hoistedInBlock(visited.statements))
      : visited;
  }
  return visit(source) as ts.SourceFile;
};

/** Jest compiles a project's files to CommonJS, unless they use what only an ES module has. */
export const staysModuleInJest = (source: ts.SourceFile) =>
  /\.m[jt]s$|\.svelte\./.test(source.fileName) ||
  [...nodesIn(source)].some(
    (node) =>
      (ts.isMetaProperty(node) && node.keywordToken === ts.SyntaxKind.ImportKeyword) ||
      (ts.isAwaitExpression(node) && !ts.findAncestor(node, ts.isFunctionLike)),
  );
