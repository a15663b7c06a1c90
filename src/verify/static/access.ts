import ts from 'typescript';
import { accessedName, isAccess } from './bindings.ts';
import type { Checked } from './draft.ts';
import { typeOf } from './type-behind.ts';

/** `name` in `receiver.name`, or in `const { name } = receiver`. */
export interface Access {
  name: ts.Node;
  written: string;
  type: ts.Type;
  receiver?: ts.Expression;
  /** The expression that has the member's value. */
  value?: ts.PropertyAccessExpression | ts.ElementAccessExpression;
}

export function accessAt(checked: Checked, name: ts.Node): Access | undefined {
  const { checker } = checked;
  const { parent } = name;
  const written = ts.isStringLiteralLike(name) ? name.text : name.getText();
  if (isAccess(parent) && accessedName(parent) === name)
    return {
      name,
      written,
      type: typeOf(checked, parent.expression),
      receiver: parent.expression,
      value: parent,
    };
  if (ts.isQualifiedName(parent))
    return {
      name,
      written,
      type: checker.getTypeAtLocation(parent.left),
      receiver: parent.left as ts.Expression,
    };
  if (!ts.isBindingElement(parent)) return undefined;
  const holder = parent.parent.parent;
  return {
    name,
    written,
    type: checker.getTypeAtLocation(parent.parent),
    receiver: ts.isVariableDeclaration(holder) ? holder.initializer : undefined,
  };
}
