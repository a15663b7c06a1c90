import ts from 'typescript';
import { isRequireCall } from './commonjs-style.ts';
import { nodesIn } from './positions.ts';
import { needsJsx, parseAs, syntaxErrorsOf } from './renditions/syntax.ts';

/** A name that a block of code declares at its top. A default export has the name `default`. */
export interface Declared {
  name: string;
  /** For an import, what it takes from where. Two blocks that import the same do not clash. */
  imports?: string;
  /** The statement that declares it, and the part of that which is about this name alone. */
  statement: [number, number];
  own: [number, number];
  uses: Set<string>;
}

const namesUsedIn = (root: ts.Node) =>
  new Set(
    [...nodesIn(root)]
      .filter(ts.isIdentifier)
      .filter(
        (node) =>
          ts.isShorthandPropertyAssignment(node.parent) || (node.parent as ts.NamedDeclaration).name !== node,
      )
      .map(({ text }) => text),
  );

function* bindingsIn(node: ts.Node): Generator<ts.NamedDeclaration & { name: ts.Identifier }> {
  const { name } = node as ts.NamedDeclaration;
  if (name && ts.isIdentifier(name)) yield node as never;
  const inner = ts.isVariableStatement(node)
    ? node.declarationList.declarations
    : ts.isImportDeclaration(node)
      ? [node.importClause]
      : ts.isImportClause(node)
        ? [node.namedBindings]
        : ts.isNamedImports(node)
          ? node.elements
          : name && 'elements' in name
            ? (name as ts.BindingPattern).elements
            : [];
  for (const each of inner) if (each) yield* bindingsIn(each);
}

function importedBy(statement: ts.Statement, binding: ts.NamedDeclaration) {
  const taken = `${binding.kind}:${(binding as ts.ImportSpecifier).propertyName?.getText()}`;
  if (ts.isImportDeclaration(statement))
    return `${taken}:${statement.moduleSpecifier.getText().slice(1, -1)}`;
  const [first, second] = ts.isVariableStatement(statement) ? statement.declarationList.declarations : [];
  return first?.initializer && !second && isRequireCall(first.initializer)
    ? `${taken}:${first.initializer.arguments[0].text}`
    : undefined;
}

const isDefaultExport = (statement: ts.Statement) =>
  ts.isExportAssignment(statement) ||
  Boolean(
    ts.canHaveModifiers(statement) &&
    ts.getModifiers(statement)?.some(({ kind }) => kind === ts.SyntaxKind.DefaultKeyword),
  );

/** What a block declares and what it names, which tells whether it goes together with another. */
export function topLevelOf(code: string) {
  const source = parseAs(needsJsx(code) ? ts.ScriptKind.TSX : ts.ScriptKind.TS, code);
  const declared = source.statements.flatMap((node): Declared[] => {
    const statement: [number, number] = [node.getStart(), node.end];
    const uses = namesUsedIn(node);
    const named = [...bindingsIn(node)].map((binding): Declared => {
      const end = ts.isImportClause(binding) ? binding.name.end : binding.end;
      const comma = /^\s*,/.exec(code.slice(end, end + 20))?.[0].length ?? 0;
      return {
        name: binding.name.text,
        imports: importedBy(node, binding),
        statement,
        own: [binding.getStart(), end + comma],
        uses,
      };
    });
    return isDefaultExport(node) ? [...named, { name: 'default', statement, own: statement, uses }] : named;
  });
  return { declared, uses: namesUsedIn(source), parses: !syntaxErrorsOf(source).length };
}
