import ts from 'typescript';
import { resolveAlias } from '../../symbols/symbol-facts.ts';
import type { Checked } from './draft.ts';

// Declarations may build on files that are not there: a client that a generator writes, or a peer's types.
// What such declarations lack proves nothing.

export function hasUnresolvedExports({ checker }: Checked, literal: ts.StringLiteralLike) {
  const modules = new Set([checker.getSymbolAtLocation(literal)]);
  for (const module of modules)
    for (const declaration of module?.exports?.get(ts.InternalSymbolName.ExportStar)?.declarations ?? []) {
      const from = checker.getSymbolAtLocation((declaration as ts.ExportDeclaration).moduleSpecifier!);
      if (!from) return true;
      modules.add(from);
    }
  return false;
}

export function hasUnresolvedBase(checker: ts.TypeChecker, type: ts.Type, depth = 0): boolean {
  if (depth > 6) return false;
  if (type.isUnionOrIntersection())
    return type.types.some((part) => hasUnresolvedBase(checker, part, depth + 1));
  const bases = (type.getSymbol()?.declarations ?? [])
    .flatMap((declaration) =>
      ts.isClassLike(declaration) || ts.isInterfaceDeclaration(declaration)
        ? (declaration.heritageClauses ?? [])
        : [],
    )
    .filter(({ token }) => token === ts.SyntaxKind.ExtendsKeyword)
    .flatMap(({ types }) => types);
  const isUnresolved = (base: ts.ExpressionWithTypeArguments) => {
    const symbol = checker.getSymbolAtLocation(base.expression);
    const inherited = checker.getTypeAtLocation(base);
    return (
      Boolean(
        (symbol && !resolveAlias(checker, symbol).declarations) || inherited.flags & ts.TypeFlags.Any,
      ) || hasUnresolvedBase(checker, inherited, depth + 1)
    );
  };
  return (
    bases.some(isUnresolved) ||
    (type.aliasTypeArguments ?? [])
      .slice(0, 1)
      .some((argument) => hasUnresolvedBase(checker, argument, depth + 1))
  );
}
