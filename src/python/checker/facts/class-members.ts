import { pathOf, type Session } from '../engine/session.ts';
import { bindingsIn, descendants, enclosing, is, lastNameOf, type Node } from '../engine/syntax.ts';
import {
  classesOf,
  classNodeOf,
  derivesFrom,
  fieldsOf,
  isClassObject,
  isType,
  type Type,
} from '../engine/types.ts';
import { outcomeOf, type Outcome } from './getattr.ts';
import { MADE, MISSING, OPEN, pathOfHolder, type Asking, type Lookup } from './lookup.ts';
import { implementationOf, sourceOf } from './modules.ts';
import { distributionAt, isOwn, isStandard, isStub, isTyped } from './origin.ts';
import { isPatterned, isSpelled, spelledAs, textsSpelling, type Body } from './spelling.ts';

type Class = Type<'Class'>;

/** More files than this that define a name are not read to see whether one of them does so in a subclass. */
const MAX_SUBCLASS_FILES = 60;
const MAKES_ATTRIBUTES =
  /\bsetattr\(|__setattr__\(|\.__dict__\b|\bvars\(|\blocals\(\)|\bdef __init_subclass__\b|\.__class__\s*=[^=]/;
/** These add no attribute that Pyright does not know of. */
const PLAIN_DECORATORS =
  /^(dataclass|final|total_ordering|runtime_checkable|unique|type_check_only|deprecated|disjoint_base)$/;
const STANDS_FOR_ANYTHING =
  /^(builtins\.(object|type|super|function|property)|typing\.|_typeshed\.|abc\.|numbers\.|types\.(Module|Function|Method)Type|threading\.local|_thread\._local|(\w+\.)*ctypes\.|_ctypes\.)/;

export const pathOfClass = (type: Class) => pathOfHolder(type)!;

export const hasOpaqueDecorator = (node: Node<'Class'> | undefined) =>
  node?.d.decorators.some(({ d }) => !PLAIN_DECORATORS.test(lastNameOf(d.expr)?.d.value ?? '')) === true;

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

export const bodiesOf = (session: Session, type: Class): Body[] =>
  ancestryOf(type).flatMap((each) => distributionAt(session, pathOfClass(each)) ?? []);

/** Whether the real object may be of a subclass that has the name. */
function isInSubclass({ session, name }: Asking, type: Class, bodies: Body[]) {
  const texts = textsSpelling(session, bodies, name, 'member').filter(({ text }) =>
    /\bclass \w+[^:\n]*\(/.test(text),
  );
  // Most subclasses name their base, so those files go first.
  const near = texts.filter(({ text }) => text.includes(type.shared.name));
  return [...new Set([...near, ...texts])].slice(0, MAX_SUBCLASS_FILES).some(({ path }) => {
    const file = session.fileAt(path);
    return [...(file ? descendants(file.tree, (node) => is(node, 'If', 'Try', 'Suite', 'Class')) : [])].some(
      (node) => {
        if (!is(node, 'Class') || node.d.name.d.value === type.shared.name) return false;
        const isDefinedHere = spelledAs(name, 'member').test(session.textOf(node));
        const other =
          isDefinedHere || near.some((each) => each.path === path)
            ? session.evaluator.getTypeOfClass(node)?.classType
            : undefined;
        return other && derivesFrom(other, type.shared.fullName) && declaringClass(other, name);
      },
    );
  });
}

/** What the nearest `__getattr__` does with the name. One that its makers hide from type checkers is not meant to be relied on. */
function outcomeOfHook({ session, name }: Asking, type: Class): Outcome | undefined {
  const meta = type.shared.effectiveMetaclass;
  const classes = !isClassObject(type) ? classesOf(type) : isType(meta, 'Class') ? classesOf(meta) : [];
  for (const each of classes) {
    const source = sourceOfClass(session, each);
    const [hook] = ['__getattr__', '__getattribute__'].flatMap(
      (key) => (source && bindingsIn(source).get(key)?.at(-1)) ?? [],
    );
    const isDeclared = fieldsOf(each).has('__getattr__');
    if (
      !hook &&
      (isDeclared || (fieldsOf(each).has('__getattribute__') && /Namespace|local/.test(each.shared.name)))
    )
      return 'answers';
    if (!hook) continue;
    const condition = enclosing(hook, 'If')?.d.testExpr;
    if (!isDeclared && condition && session.textOf(condition).includes('TYPE_CHECKING')) return 'refuses';
    const outcome = is(hook, 'Function') ? outcomeOf(session, hook, name) : 'answers';
    if (outcome !== 'refuses' || session.textOf(hook).includes('def __getattr__')) return outcome;
  }
}

/** Whether code of a class, or code that is run on it, may give it attributes that no declaration shows. */
function isHooked(session: Session, type: Class) {
  const source = sourceOfClass(session, type);
  if (!source) return false;
  const setsFromOutside = new RegExp(
    `setattr\\(\\s*${type.shared.name}\\b|\\n *[\\w.]+\\(\\s*${type.shared.name}\\s*[,)]`,
  );
  return (
    hasOpaqueDecorator(source) ||
    customMetaclassOf(type) !== undefined ||
    MAKES_ATTRIBUTES.test(session.textOf(source)) ||
    setsFromOutside.test(session.fileAt(pathOf(source))!.text)
  );
}

/** Whether a class, or an instance of it, has an attribute. */
export function memberOfClass(asking: Asking, type: Class): Lookup {
  const { session, name, neighbours, isCalled, isGuessed } = asking;
  const declaring = declaringClass(type, name);
  if (declaring) return { is: 'found', symbol: fieldsOf(declaring).get(name), path: pathOfClass(declaring) };
  const classes = ancestryOf(type);
  const written = classes.filter((each) => !isStandard(pathOfClass(each)));
  for (const source of written.flatMap((each) => sourceOfClass(session, each) ?? []))
    if (
      bindingsIn(source).has(name) ||
      new RegExp(`\\b(self|cls)\\.${name}\\s*(:[^=\\n]+|,[^=\\n(]*)?=[^=]`).test(session.textOf(source))
    )
      return { is: 'found', path: pathOf(source) };

  const bodies = [...bodiesOf(session, type), ...neighbours];
  const hasUnknownBase = [...type.shared.mro, type.shared.effectiveMetaclass].some((each) =>
    isType(each, 'Unknown', 'Any'),
  );
  const isLoose =
    STANDS_FOR_ANYTHING.test(type.shared.fullName) ||
    type.shared.baseClasses.some((base) => isType(base, 'Class') && base.shared.name === 'Protocol');
  if (hasUnknownBase || isLoose || (name.startsWith('_') && !isCalled)) return OPEN;
  if (
    name.startsWith('_') &&
    !name.endsWith('__') &&
    classes.some((each) => isStub(pathOfClass(each)) && each.shared.name !== 'object')
  )
    return OPEN;
  if (isSpelled(session, bodies, name, 'patched')) return OPEN;
  if (isGuessed && isSpelled(session, [...bodies, 'standard'], name, 'member')) return OPEN;
  const standard: Body[] = isStandard(pathOfClass(type)) ? ['standard'] : [];
  if (type.priv.includeSubclasses && isInSubclass(asking, type, [...bodies, ...standard])) return OPEN;

  const outcome = outcomeOfHook(asking, type);
  if (outcome === 'answers') return MADE;
  // A stub leaves out bases that the source has, and the members that they bring.
  const isOnlyInSource = (each: Class) =>
    isStub(pathOfClass(each)) && sourceOf(session, pathOfClass(each)) && !sourceOfClass(session, each);
  if (written.some(isOnlyInSource) && isSpelled(session, bodies, name, 'member')) return MADE;
  const hooked = written.filter((each) => isHooked(session, each));
  if (!hooked.length && outcome !== 'data') return MISSING;

  const isTrusted = (each: Class) => isTyped(session, pathOfClass(each));
  if (outcome !== 'data' && written.every(isTrusted)) {
    const quoted = spelledAs(name, 'quoted');
    const isListed = hooked.some((each) => quoted.test(session.textOf(sourceOfClass(session, each)!)));
    return isListed || isSpelled(session, ['own'], name, 'quoted', 'keyword') ? MADE : MISSING;
  }
  const isMentioned =
    isSpelled(session, bodies, name, 'quoted', 'member') ||
    isSpelled(session, ['own'], name, 'keyword') ||
    isPatterned(session, bodies, name);
  // Data can have any name, but a method that nothing defines is not among it.
  const holdsOnlyDeclared =
    outcome !== 'data' &&
    written.every((each) => isTrusted(each) || isOwn(session, pathOfClass(each))) &&
    !hooked.some((each) => isOwn(session, pathOfClass(each)) && !customMetaclassOf(each));
  return !isMentioned && (isCalled || holdsOnlyDeclared) ? MISSING : MADE;
}
