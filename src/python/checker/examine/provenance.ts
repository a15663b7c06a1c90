import type { Session } from '../engine/session.ts';
import { is, lastNameOf, type Node } from '../engine/syntax.ts';
import { isClassObject, isDeclaredAs, isType, overloadsOf, type Declaration } from '../engine/types.ts';
import { customMetaclassOf, declaringClass } from '../facts/classes.ts';
import { pathOfHolder } from '../facts/lookup.ts';
import { holdersOf } from '../facts/members.ts';
import { importedBy, resolved } from '../facts/modules.ts';
import { isInPackage, isOwn, supplierOf } from '../facts/origin.ts';

/** A search back through assignments passes each expression once, and no more than this many. */
const MAX_STEPS = 200;

const declarationsAt = ({ evaluator }: Session, node: Node) => {
  const name = lastNameOf(node);
  return (name && evaluator.getDeclInfoForNameNode(name)?.decls) ?? [];
};

/** The expression that a variable takes its value from, or out of. */
function valueOf({ inferredTypeSource: source }: Declaration) {
  return is(source, 'For', 'ComprehensionFor')
    ? source.d.iterableExpr
    : is(source, 'WithItem')
      ? source.d.expr
      : source;
}

/** Whether the type of an expression is Pyright's guess at code that declares none. Such a guess may be too narrow. */
export function isGuessed(session: Session, node: Node, seen = new Set<Node>()): boolean {
  if (seen.has(node)) return false;
  if (seen.add(node).size > MAX_STEPS) return true;
  if (is(node, 'Await')) return isGuessed(session, node.d.expr, seen);
  // A list or a dictionary may be filled with other things than it starts with.
  if (is(node, 'Index'))
    return (
      declarationsAt(session, node.d.leftExpr).some(
        (each) => !each.typeAnnotationNode && is(valueOf(each), 'List', 'Dictionary'),
      ) || isGuessed(session, node.d.leftExpr, seen)
    );
  if (is(node, 'Call')) {
    const callee = session.evaluator.getType(node.d.leftExpr);
    return !isClassObject(callee) && overloadsOf(callee).some(({ shared }) => !shared.declaredReturnType);
  }
  if (!is(node, 'Name', 'MemberAccess')) return is(node, 'Ternary', 'BinaryOperation');

  const declarations = declarationsAt(session, node).flatMap((each) => resolved(session, each) ?? []);
  const isAnnotated = declarations.some(
    (each) => each.typeAnnotationNode ?? (is(each.node, 'Parameter') && each.node.d.annotation),
  );
  // Python lets a variable be given a value that its annotation does not allow.
  if (isAnnotated) return is(node, 'Name') && declarations.length > 1;
  return declarations.some((each) => {
    if (is(each.node, 'Parameter')) return true;
    if (is(each.node, 'Function')) return each.node.d.decorators.length > 0 && !each.node.d.returnAnnotation;
    if (!isDeclaredAs(each, 'variable')) return false;
    // An attribute can be given another value from anywhere.
    const value = valueOf(each);
    const isOwnLiteral =
      declarations.length === 1 &&
      is(value, 'List', 'Dictionary', 'Set') &&
      isOwn(session, each.uri.getFilePath());
    return (
      !value ||
      (is(node, 'MemberAccess') && !is(value, 'Call') && !isOwnLiteral) ||
      isGuessed(session, value, seen)
    );
  });
}

/** Whether a value is what a call of its class has made, where the class has no `__new__` to make another. */
export function isExact(session: Session, node: Node): boolean {
  if (is(node, 'Call')) {
    const callee = session.evaluator.getType(node.d.leftExpr);
    if (!isType(callee, 'Class') || !isClassObject(callee) || callee.priv.includeSubclasses) return false;
    return !customMetaclassOf(callee) && declaringClass(callee, '__new__')?.shared.name === 'object';
  }
  const declarations = is(node, 'Name') ? declarationsAt(session, node) : [];
  return (
    declarations.length > 0 &&
    declarations.every(({ inferredTypeSource: value }) => is(value, 'Call') && isExact(session, value))
  );
}

/** Whether a value of unknown type came out of an installed package. */
export function isFromPackage(session: Session, node: Node | undefined, seen = new Set<Node>()): boolean {
  if (!node || seen.has(node) || seen.add(node).size > MAX_STEPS) return false;
  const goesBack = (earlier: Node | undefined) => isFromPackage(session, earlier, seen);
  const isPackages = (path: string | undefined) => path !== undefined && isInPackage(session, path);
  if (is(node, 'Await')) return goesBack(node.d.expr);
  if (is(node, 'Call', 'Index')) return goesBack(node.d.leftExpr);
  if (!is(node, 'Name', 'MemberAccess')) return false;
  const holders = holdersOf(session, node);
  if (holders.length && !isType(session.evaluator.getType(node), 'Module'))
    return holders.map(pathOfHolder).some(isPackages);
  if (is(node, 'MemberAccess') && goesBack(node.d.leftExpr)) return true;
  return declarationsAt(session, node).some((each) => {
    const statement = is(each.node, 'ImportFromAs') ? each.node.parent : each.node;
    if (is(statement, 'ImportAs', 'ImportFrom')) {
      const module = importedBy(session, statement.d.module);
      return (
        module !== undefined &&
        (module.path ? isPackages(module.path) : supplierOf(session, module.name) !== undefined)
      );
    }
    return goesBack(
      is(each.node, 'Parameter') ? each.node.d.annotation : (each.typeAnnotationNode ?? valueOf(each)),
    );
  });
}
