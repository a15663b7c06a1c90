import { pyright } from '../engine/pyright.ts';
import { pathOf, type Session } from '../engine/session.ts';
import { lastNameOf, type Node } from '../engine/syntax.ts';
import { classesOf, fieldsOf, isClassObject, isType, overloadsOf, type Type } from '../engine/types.ts';
import { customMetaclassOf, hasMadeBase, hasOpaqueDecorator, pathOfClass, sourceOfClass } from './classes.ts';
import { alternativesOf } from './members.ts';
import { implementationOf } from './modules.ts';
import { isStandard, isStub, supplierName } from './origin.ts';

export interface Param {
  name: string;
  stars: number;
  byPosition: boolean;
  byKeyword: boolean;
  isOptional: boolean;
  type?: Type;
  defaultValue?: Node;
}

/** What a call runs. */
export interface Callee {
  /** As a message calls it. */
  name: string;
  path: string;
  /** The declared parameters of each overload, without `self`. */
  overloads: Param[][];
  declared: Type<'Function'>[];
  /** The code behind those declarations, where it is written in Python. */
  source?: Node<'Function'>;
  /** The class that it is called on or that it makes, by which its own calls on `self` and `super()` go. */
  receiver?: Type<'Class'>;
  isBound: boolean;
  isConstructor?: boolean;
  /** The receiver is known to be of no subclass. */
  isExact?: boolean;
  /** The parameters are a model's fields, and the library behind it decides what becomes of others. */
  isModel?: boolean;
}

/** These leave the parameters as they are written. */
const PLAIN_DECORATORS =
  /^(staticmethod|classmethod|overload|abstractmethod|final|override|deprecated|(async)?contextmanager|lru_cache|cache|no_type_check)$/;

export const opaqueDecoratorsOf = (node: Node<'Function'> | undefined) =>
  node?.d.decorators.filter(({ d }) => !PLAIN_DECORATORS.test(lastNameOf(d.expr)?.d.value ?? '')) ?? [];

export function paramsOfType(type: Type<'Function'>, skipsSelf = false): Param[] {
  const { params, hasUnpackedTypedDict, paramSpec } = pyright.getParamListDetails(type);
  const all = params.map(({ param, type, defaultType, kind }) => ({
    name: param.name ?? '',
    stars: param.category,
    byPosition: param.category === 0 && kind < 2,
    byKeyword: param.category === 0 && kind > 0,
    isOptional: param.category > 0 || defaultType !== undefined,
    type,
    defaultValue: param.defaultExpr,
  }));
  const named = all.filter(({ name, stars }) => name && !(stars === 2 && hasUnpackedTypedDict));
  const any = { name: 'args', byPosition: false, byKeyword: false, isOptional: true };
  const rest = paramSpec ? [1, 2].map((stars) => ({ ...any, stars })) : [];
  return [...named.slice(skipsSelf && named[0]?.byPosition ? 1 : 0), ...rest];
}

export function paramsOfNode({ d: { params } }: Node<'Function'>, skipsSelf = false): Param[] {
  const slash = params.findIndex(({ d }) => !d.name && d.category === 0);
  const star = params.findIndex(({ d }) => d.category === 1);
  const all = params.flatMap(({ d }, at) =>
    d.name
      ? {
          name: d.name.d.value,
          stars: d.category,
          byPosition: d.category === 0 && (star < 0 || at < star),
          byKeyword: d.category === 0 && at > slash,
          isOptional: d.category > 0 || d.defaultValue !== undefined,
          defaultValue: d.defaultValue,
        }
      : [],
  );
  return all.slice(skipsSelf && all[0]?.byPosition ? 1 : 0);
}

function calleeOfFunction(session: Session, type: Type, unboundOn?: Type<'Class'>): Callee | undefined {
  const declared = overloadsOf(type);
  const [first] = declared;
  const node = first?.shared.declaration?.node;
  if (!first || !(node || unboundOn)) return undefined;
  const isSource =
    node &&
    !isStub(pathOf(node)) &&
    declared.length === 1 &&
    !/overload/.test(node.d.decorators.map(session.textOf).join());
  return {
    name: first.shared.name,
    path: node ? pathOf(node) : pathOfClass(unboundOn!),
    declared,
    overloads: declared.map((each) => paramsOfType(each, unboundOn !== undefined)),
    source: isSource ? node : node && implementationOf(session, node),
    receiver: unboundOn ?? first.priv.boundToType,
    isBound: unboundOn !== undefined || first.priv.strippedFirstParamType !== undefined,
  };
}

/** The method of that name, from the first of `classes` that has one. */
export function methodAmong(
  session: Session,
  classes: Type<'Class'>[],
  name: string,
  receiver: Type<'Class'>,
) {
  const symbol = classes.map((each) => fieldsOf(each).get(name)).find(Boolean);
  return symbol && calleeOfFunction(session, session.evaluator.getEffectiveTypeOfSymbol(symbol), receiver);
}

/** `__new__` and `__init__` both get the arguments. The nearer one is given, and `__init__` where one class has both. */
export function constructorOf(session: Session, type: Type<'Class'>): Callee | undefined {
  const meta = customMetaclassOf(type);
  const interceptsCalls =
    meta && classesOf(meta).some((each) => !isStandard(pathOfClass(each)) && fieldsOf(each).has('__call__'));
  if (
    interceptsCalls ||
    classesOf(type).some(({ shared }) => /^enum\.|^typing\.(NewType|_TypedDict)/.test(shared.fullName))
  )
    return undefined;
  for (const each of type.shared.mro) {
    if (!isType(each, 'Class')) return undefined;
    const source = sourceOfClass(session, each);
    const hasOwn = (name: string) => fieldsOf(each).has(name);
    const method = hasOwn('__init__') ? '__init__' : hasOwn('__new__') ? '__new__' : undefined;
    if (
      !method &&
      (hasOpaqueDecorator(source) || (source && /def __(init|new)__\b/.test(session.textOf(source))))
    )
      return undefined;
    if (!method) continue;
    const found =
      each.shared.name === 'object' && (meta || hasMadeBase(session, type))
        ? undefined
        : methodAmong(session, [each], method, type);
    // A named tuple has a `__new__` with its fields, and an `__init__` that takes anything.
    const callee =
      found &&
      !found.declared[0]!.shared.declaration &&
      hasOwn('__new__') &&
      !each.shared.typedDictEntries &&
      found.overloads[0]!.some(({ stars }) => stars)
        ? methodAmong(session, [each], '__new__', type)
        : found;
    if (!callee) return undefined;
    const isMade = !callee.declared[0]!.shared.declaration;
    const isModel =
      isMade &&
      (meta !== undefined || each.shared.typedDictEntries !== undefined || hasOpaqueDecorator(source));
    return {
      ...callee,
      name: type.shared.name,
      isConstructor: true,
      isModel,
      ...(isStandard(callee.path) && { path: pathOfClass(type) }),
    };
  }
}

/** What calling a value of this type runs. `undefined` if any of it is unknown. */
export function calleesOf(session: Session, type: Type | undefined): Callee[] | undefined {
  const callees = alternativesOf(session, type).map((each) => {
    if (!isType(each, 'Class')) return calleeOfFunction(session, each);
    if (isClassObject(each)) return constructorOf(session, each);
    const callee = methodAmong(session, classesOf(each), '__call__', each);
    return callee && { ...callee, name: each.shared.name };
  });
  return callees.length && callees.every((each) => each !== undefined) ? callees : undefined;
}

/** What is wrong with the number of arguments, as the end of a sentence. */
export function miscountOf(params: Param[], positions: number, keywords: string[]) {
  const positional = params.filter(({ byPosition }) => byPosition);
  if (positions > positional.length && !params.some(({ stars }) => stars === 1))
    return `it takes ${positional.length ? `at most ${positional.length}` : 'none'} by position, and got ${positions}.`;
  const filled = positional.slice(0, positions);
  const twice = filled.find(({ name, byKeyword }) => byKeyword && keywords.includes(name));
  if (twice) return `"${twice.name}" is given both by position and by keyword.`;
  const lacking = params.filter(
    (each) => !each.isOptional && !filled.includes(each) && !keywords.includes(each.name),
  );
  if (lacking.length) return `it needs ${lacking.map(({ name }) => `"${name}"`).join(', ')}.`;
}

/** What a message calls it. */
export function labelOfCallee(session: Session, { name, path, receiver, isConstructor }: Callee) {
  const supplier = supplierName(session, path);
  const owner = receiver && !isConstructor && receiver.shared.name !== name ? `${receiver.shared.name}.` : '';
  return `${owner}${name}${supplier ? ` (${supplier})` : ''}`;
}

/** Whether the object may be of a subclass, whose method of that name is another. */
export const mayBeOverridden = ({ receiver, isConstructor, isBound, isExact }: Callee) =>
  !isExact && (isBound || isConstructor) && receiver?.priv.includeSubclasses === true;
