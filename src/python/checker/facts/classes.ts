import type { Session } from '../engine/session.ts';
import { is, lastNameOf, type Node } from '../engine/syntax.ts';
import {
  classesOf,
  classNodeOf,
  fieldsOf,
  isClassObject,
  isDeclaredAs,
  isType,
  type Type,
} from '../engine/types.ts';
import { pathOfHolder } from './lookup.ts';
import { definitionAt, implementationOf } from './modules.ts';
import { distributionAt, isOwn, isStandard, isStub } from './origin.ts';

type Class = Type<'Class'>;

/** These add no attribute that Pyright does not know of. */
const PLAIN_CLASS_DECORATORS =
  /^(dataclass|final|total_ordering|runtime_checkable|unique|type_check_only|deprecated|disjoint_base)$/;

export const pathOfClass = (type: Class) => pathOfHolder(type)!;

export const opaqueDecoratorsOfClass = (node: Node<'Class'> | undefined) =>
  node?.d.decorators.filter(({ d }) => !PLAIN_CLASS_DECORATORS.test(lastNameOf(d.expr)?.d.value ?? '')) ?? [];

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

/** Whether one of the project's classes derives from a value, such as `db.Model`. Its declared type seldom tells all. */
export const hasMadeBase = (session: Session, type: Class) =>
  classesOf(type).some(
    (each) =>
      isOwn(session, pathOfClass(each)) &&
      classNodeOf(each)?.d.arguments.some(({ d: { name, valueExpr } }) => {
        const base = is(valueExpr, 'Index') ? valueExpr.d.leftExpr : valueExpr;
        const definition = name ? undefined : definitionAt(session, lastNameOf(base));
        return definition && !isDeclaredAs(definition, 'class') && !isStandard(definition.uri.getFilePath());
      }),
  );

/**
 * The bases that Pyright gives up on, such as one that is imported in a `try` with a fallback for an old Python.
 * `undefined` if any of them really is unknown.
 */
export function basesBehindFallbacks(session: Session, type: Class) {
  const unclear = classesOf(type).filter(({ shared }) =>
    shared.baseClasses.some((base) => !isType(base, 'Class')),
  );
  const bases = unclear.flatMap((each) =>
    (classNodeOf(each)?.d.arguments ?? [undefined]).map((argument) => {
      const node = argument && definitionAt(session, lastNameOf(argument.d.valueExpr))?.node;
      return is(node, 'Class') ? session.evaluator.getTypeOfClass(node)?.classType : undefined;
    }),
  );
  const isClear = (base: Class | undefined): base is Class =>
    base !== undefined && base.shared.mro.every((each) => isType(each, 'Class')) && !customMetaclassOf(base);
  return bases.length && bases.every(isClear) ? bases : undefined;
}
