import ts from 'typescript';
import { isBuiltin } from '../src/packages/node/builtin-names.ts';
import {
  bound,
  scopesIn,
  TOP_LEVEL,
  type Deferrals,
  type DeferredName,
  type Scope,
} from '../src/symbols/deferred.ts';

/** The statement that declares nothing but this name. */
function statementOf(declaration: ts.Declaration) {
  if (ts.isVariableDeclaration(declaration)) {
    const list = declaration.parent as ts.VariableDeclarationList;
    return list.declarations.length === 1 ? list.parent : undefined;
  }
  const isNamespace =
    ts.isModuleDeclaration(declaration) &&
    ts.isIdentifier(declaration.name) &&
    !(declaration.flags & ts.NodeFlags.GlobalAugmentation);
  const kinds = [
    ts.isInterfaceDeclaration,
    ts.isTypeAliasDeclaration,
    ts.isClassDeclaration,
    ts.isFunctionDeclaration,
  ];
  const isDefault = ts.getCombinedModifierFlags(declaration) & ts.ModifierFlags.Default;
  return !isDefault && (isNamespace || kinds.some((isKind) => isKind(declaration))) ? declaration : undefined;
}

/** A program must see such an import in order to load the package. */
const importsPackage = (statement: ts.Node) =>
  [...statement.getText().matchAll(/\bimport\(["'](.+?)["']/g)].some(
    ([, specifier]) => !isBuiltin(specifier!),
  );

/** The comments that head a file hold its references, and one statement shows that it is a module. */
const isNeededByFile = (statement: ts.Node) =>
  statement.pos === 0 ||
  statement.pos ===
    (statement.getSourceFile() as { externalModuleIndicator?: ts.Node }).externalModuleIndicator?.pos;

function deferredIn(scope: Scope): DeferredName[] {
  const body = ts.isSourceFile(scope) ? scope : scope.body;
  return [...scope.locals].flatMap(([name, local]): DeferredName[] => {
    const { flags, declarations = [] } = local.exportSymbol ?? local;
    const statements = declarations.map(statementOf);
    const isMovable =
      declarations.length === local.declarations!.length &&
      statements.every(
        (each) => each && each.parent === body && !importsPackage(each) && !isNeededByFile(each),
      );
    const bounds = statements.flatMap((each) => (each ? [each.pos, each.end] : [])).sort((a, b) => a - b);
    return isMovable ? [[name, flags, local.exportSymbol ? 1 : 0, ...bounds]] : [];
  });
}

/** The names of a library file that need not be parsed until they are used. src/symbols/deferred.ts reads this. */
export function deferralsOf(path: string, text: string): Deferrals {
  const source = bound(ts.createSourceFile(path, text, ts.ScriptTarget.ESNext));
  return Object.fromEntries(
    scopesIn(source)
      .map((scope) => [scope === source ? TOP_LEVEL : scope.pos, deferredIn(scope)] as const)
      .filter(([, names]) => names.length),
  );
}
