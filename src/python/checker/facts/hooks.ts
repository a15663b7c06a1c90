import { pathOf, type Session } from '../engine/session.ts';
import {
  ancestorsOf,
  descendants,
  enclosing,
  is,
  lastNameOf,
  stringIn,
  type Node,
} from '../engine/syntax.ts';
import type { Type } from '../engine/types.ts';
import { customMetaclassOf, opaqueDecoratorsOfClass, pathOfClass, sourceOfClass } from './classes.ts';
import { definitionAt } from './modules.ts';
import { distributionAt } from './origin.ts';
import { textsWith } from './spelling.ts';

const SETS_BY_NAME = /\bsetattr\(|__setattr__\(|\.__dict__\b|\bvars\(|\blocals\(\)/;
/** With these a class takes names from another, or gives them to one. */
const TRADES_NAMES =
  /\bdef __init_subclass__\b|\.__class__\s*=[^=]|\b(in dir|getmembers)\([^]{0,600}\bsetattr\(/;

/** A decorator that calls nothing and sets only special names cannot add a member. */
function addsNothing(session: Session, { d }: Node<'Decorator'>) {
  const definition = definitionAt(session, lastNameOf(d.expr))?.node;
  if (!is(definition, 'Function') || pathOf(definition).endsWith('.pyi')) return false;
  return ![...descendants(definition.d.suite)].some(
    (node) =>
      is(node, 'Call', 'Class') || (is(node, 'MemberAccess') && !node.d.member.d.value.startsWith('__')),
  );
}

/**
 * What may give a class or its instances attributes that no declaration shows: code that is run on it from `outside`,
 * such as a decorator or a metaclass, or its own methods `inside`.
 */
export function hookOf(session: Session, type: Type<'Class'>) {
  const source = sourceOfClass(session, type);
  if (!source) return undefined;
  const [{ name }, text] = [type.shared, session.textOf(source)];
  const body = distributionAt(session, pathOfClass(type)) ?? 'own';
  const isHandedOver = new RegExp(`\\n[\\w.]+\\(\\s*${name}\\s*[,)]`).test(
    session.fileAt(pathOf(source))!.text,
  );
  if (
    opaqueDecoratorsOfClass(source).some((decorator) => !addsNothing(session, decorator)) ||
    customMetaclassOf(type) ||
    isHandedOver ||
    TRADES_NAMES.test(text) ||
    textsWith(session, [body], 'setattr(', new RegExp(`setattr\\(\\s*[\\w.]*\\b${name}\\b`)).length
  )
    return 'outside';
  return SETS_BY_NAME.test(text) ? 'inside' : undefined;
}

/** Whether the file of a class has a name as a string that its own methods could make an attribute of. */
export function isListedBy(session: Session, type: Type<'Class'>, name: string) {
  const file = session.fileAt(pathOf(sourceOfClass(session, type)!))!;
  const isSetter = (node: Node<'Function'> | undefined) =>
    !node || SETS_BY_NAME.test(session.textOf(node.d.suite));
  const isInAnnotation = (node: Node) => ancestorsOf(node).some((above) => is(above, 'Index', 'Parameter'));
  return (
    file.text.includes(name) &&
    [...descendants(file.tree)].some(
      (node) =>
        !is(node.parent, 'StatementList') &&
        /^[\w\s,]+$/.test(stringIn(node) ?? '') &&
        stringIn(node)!
          .split(/[\s,]+/)
          .includes(name) &&
        !isInAnnotation(node) &&
        isSetter(enclosing(node, 'Function')),
    )
  );
}
