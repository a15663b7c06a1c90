import ts from 'typescript';
import { nodesIn } from '../positions.ts';

const { ScriptKind: Kind, SyntaxKind } = ts;

export const parseAs = (kind: ts.ScriptKind, text: string) =>
  ts.createSourceFile('a', text, ts.ScriptTarget.ESNext, true, kind);

/** The parser's own complaints. The public way to them builds a whole program. */
export const syntaxErrorsOf = (source: ts.SourceFile) =>
  (source as unknown as { parseDiagnostics: ts.DiagnosticWithLocation[] }).parseDiagnostics;

const TYPESCRIPT_ONLY = [
  ...[SyntaxKind.InterfaceDeclaration, SyntaxKind.TypeAliasDeclaration, SyntaxKind.EnumDeclaration],
  ...[
    SyntaxKind.ModuleDeclaration,
    SyntaxKind.NonNullExpression,
    SyntaxKind.TypeParameter,
    SyntaxKind.Decorator,
  ],
  ...[
    SyntaxKind.PublicKeyword,
    SyntaxKind.PrivateKeyword,
    SyntaxKind.ProtectedKeyword,
    SyntaxKind.ReadonlyKeyword,
  ],
  ...[SyntaxKind.AbstractKeyword, SyntaxKind.DeclareKeyword, SyntaxKind.OverrideKeyword],
  ...[SyntaxKind.ImportEqualsDeclaration],
];

const isTypeScriptOnly = (node: ts.Node) =>
  TYPESCRIPT_ONLY.includes(node.kind) ||
  (ts.isTypeNode(node) && !ts.isExpressionWithTypeArguments(node)) ||
  (ts.isHeritageClause(node) && node.token === SyntaxKind.ImplementsKeyword) ||
  (ts.isExportAssignment(node) && node.isExportEquals) ||
  (ts.isFunctionLike(node) && !('body' in node && node.body)) ||
  ((ts.isParameter(node) || ts.isPropertyDeclaration(node)) && node.questionToken) ||
  (ts.isPropertyDeclaration(node) && node.exclamationToken) ||
  ('isTypeOnly' in node && node.isTypeOnly);

export const hasTypeSyntax = (source: ts.SourceFile) => [...nodesIn(source)].some(isTypeScriptOnly);

export const mayHaveTags = (code: string) => /<\/|\/>|^\s*<[A-Z][\w.]*(\s|>\s*$)/m.test(code);

/** Whether code is read better with JSX than with the casts that look like it. */
export function needsJsx(code: string) {
  const errorsAs = (kind: ts.ScriptKind) => syntaxErrorsOf(parseAs(kind, code)).length;
  // A piece that parses in neither way is more likely to have elements than such casts.
  return (
    mayHaveTags(code) &&
    errorsAs(Kind.TS) > 0 &&
    (errorsAs(Kind.TSX) < errorsAs(Kind.TS) || /^\s*<\/?[A-Za-z]/m.test(code))
  );
}

/** A comment or a row of dots that says something was left out. */
export const saysLeftOut = (code: string) =>
  /(\/\/|\/\*|<!--)[^\n]*(\.\.\.|…)|(\/\/|\/\*)\s*(the )?(rest of|other|existing|remaining|omitted|same as|your)\b|^\s*(\.\.\.|…)\s*$/im.test(
    code,
  );
