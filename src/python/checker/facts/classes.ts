import type { Session } from '../engine/session.ts';
import { lastNameOf, type Node } from '../engine/syntax.ts';
import { classesOf, classNodeOf, fieldsOf, isClassObject, isType, type Type } from '../engine/types.ts';
import { pathOfHolder } from './lookup.ts';
import { implementationOf } from './modules.ts';
import { distributionAt, isStandard, isStub } from './origin.ts';

type Class = Type<'Class'>;

/** These add no attribute that Pyright does not know of. */
const PLAIN_DECORATORS =
  /^(dataclass|final|total_ordering|runtime_checkable|unique|type_check_only|deprecated|disjoint_base)$/;

export const pathOfClass = (type: Class) => pathOfHolder(type)!;

export const opaqueDecoratorsOfClass = (node: Node<'Class'> | undefined) =>
  node?.d.decorators.filter(({ d }) => !PLAIN_DECORATORS.test(lastNameOf(d.expr)?.d.value ?? '')) ?? [];

export const hasOpaqueDecorator = (node: Node<'Class'> | undefined) =>
  opaqueDecoratorsOfClass(node).length > 0;

/** Its metaclass, where that is not one of Python's own. */
export function customMetaclassOf({ shared }: Class) {
  const meta = shared.effectiveMetaclass;
  return isType(meta, 'Class') && !isStandard(pathOfClass(meta)) ? meta : undefined;
}

export function sourceOfClass(session: Session, type: Class) {
  const node = classNodeOf(type);
  return node && !isStandard(pathOfClass(type))
    ? isStub(pathOfClass(type))
      ? implementationOf(session, node)
      : node
    : undefined;
}

/** The classes that an attribute is looked for in, in order. */
export function ancestryOf(type: Class) {
  const meta = isClassObject(type) ? type.shared.effectiveMetaclass : undefined;
  return [...classesOf(type), ...(isType(meta, 'Class') ? classesOf(meta) : [])];
}

export const declaringClass = (type: Class, name: string) =>
  ancestryOf(type).find((each) => fieldsOf(each).has(name));

export const bodiesOf = (session: Session, type: Class) =>
  ancestryOf(type).flatMap((each) => distributionAt(session, pathOfClass(each)) ?? []);
