import ts from 'typescript';
import { declarationOf, rootOf } from './bindings.ts';
import type { Checked } from './draft.ts';

export const isOfPage = (declaration: ts.Node | undefined) =>
  Boolean(declaration?.getSourceFile().fileName.startsWith('/lib/lib.dom'));

/** A global of the page with an everyday name, such as `history` or `Text`, which is as likely to be the user's own. */
export function everydayGlobalAt(checked: Checked, value: ts.Expression) {
  const root = rootOf(value);
  const declaration = ts.isIdentifier(root) ? declarationOf(checked, root) : undefined;
  const annotation = declaration && ts.isParameter(declaration) ? declaration.type : undefined;
  // `(req: Request, res: Response)` is a handler of some framework, whose types were not imported.
  const isOfFramework =
    annotation &&
    (checked.isPiece ||
      /\bRequest\b.*\bResponse\b/.test(
        (declaration!.parent as ts.FunctionDeclaration).parameters.map((each) => each.getText()).join(),
      ));
  const name = isOfFramework && ts.isTypeReferenceNode(annotation) ? annotation.typeName : root;
  if (
    !ts.isIdentifier(name) ||
    !/^[A-Za-z][a-z]+$/.test(name.text) ||
    /^(console|document|window|navigator|fetch)$/.test(name.text)
  )
    return undefined;
  // Other loaders have a `require` too, with more to it than Node's.
  if (name.text === 'require') return declaration?.getSourceFile() === checked.source ? undefined : name;
  const symbol = ts.isShorthandPropertyAssignment(name.parent)
    ? checked.checker.getShorthandAssignmentValueSymbol(name.parent)
    : checked.checker.getSymbolAtLocation(name);
  return symbol?.declarations?.some(isOfPage) && !(symbol.flags & ts.SymbolFlags.Property) ? name : undefined;
}
