import type { Installed } from '../../project.ts';
import { pathOf } from '../engine/session.ts';
import { bindingsIn, descendants, enclosing, is } from '../engine/syntax.ts';
import { classesOf, derivesFrom, fieldsOf, isClassObject, isType, type Type } from '../engine/types.ts';
import {
  ancestryOf,
  basesBehindFallbacks,
  bodiesOf,
  customMetaclassOf,
  declaringClass,
  hasMadeBase,
  pathOfClass,
  sourceOfClass,
} from './classes.ts';
import { outcomeOf, type Outcome } from './getattr.ts';
import { hookOf, isListedBy } from './hooks.ts';
import { MADE, MISSING, OPEN, type Asking, type Lookup } from './lookup.ts';
import { sourceOf } from './modules.ts';
import { isLeftOutOfStub, isOwn, isStandard, isStub, isTyped } from './origin.ts';
import { isPatterned, isSpelled, spelledAs, textsSpelling, type Body } from './spelling.ts';

type Class = Type<'Class'>;

/** More files than this that define a name are not read to see whether one of them does so in a subclass. */
const MAX_SUBCLASS_FILES = 60;
const STANDS_FOR_ANYTHING =
  /^(builtins\.(object|type|super|function|property)|typing\.|_typeshed\.|abc\.|numbers\.|types\.(Module|Function|Method)Type|threading\.local|_thread\._local|(\w+\.)*ctypes\.|_ctypes\.)/;

/** Whether the real object may be of a subclass that has the name. */
function isInSubclass({ session, name }: Asking, type: Class, bodies: Body[]) {
  const texts = textsSpelling(session, bodies, name, 'member').filter(({ text }) =>
    /\bclass \w+[^:\n]*\(/.test(text),
  );
  // Most subclasses name their base, so those files go first.
  const near = texts.filter(({ text }) => text.includes(type.shared.name));
  return [...new Set([...near, ...texts])].slice(0, MAX_SUBCLASS_FILES).some(({ path }) => {
    const file = session.fileAt(path);
    return [
      ...(file
        ? descendants(
            file.tree,
            (node) =>
              is(node, 'If', 'Try', 'Suite', 'Class') || (is(node, 'Function') && isOwn(session, path)),
          )
        : []),
    ].some((node) => {
      if (!is(node, 'Class') || node.d.name.d.value === type.shared.name) return false;
      const isDefinedHere = spelledAs(name, 'member').test(session.textOf(node));
      const other =
        isDefinedHere || near.some((each) => each.path === path)
          ? session.evaluator.getTypeOfClass(node)?.classType
          : undefined;
      return other && derivesFrom(other, type.shared.fullName) && declaringClass(other, name);
    });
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

/** Whether some code assigns the name to an object that could be of this class. */
function isPatched({ session, name, neighbours, isCalled }: Asking, makers: Body[]) {
  const others = neighbours.filter((body) => !makers.includes(body));
  // A package has many objects with a like attribute, and gives a method only to a class.
  return (
    isSpelled(session, others, name, 'patched') ||
    isSpelled(session, makers, name, isCalled ? 'patchedOnClass' : 'patched')
  );
}

/** Whether the project, or a package that builds on the `makers`, spells the name as one that it could add. */
function isAddedByOthers({ session, name, neighbours }: Asking, makers: Installed[]) {
  const others = neighbours.filter((body) => body !== 'own' && !makers.includes(body as Installed));
  const imports = makers
    .flatMap(({ modules }) => modules)
    .flatMap((module) => [`import ${module}`, `from ${module}`]);
  return (
    isSpelled(session, ['own'], name, 'quoted', 'member', 'keyword') ||
    textsSpelling(session, others, name, 'quoted', 'member').some(({ text }) =>
      imports.some((line) => text.includes(line)),
    )
  );
}

/** For a name that no class declares: whether something could make it as the program runs. */
function madeOrMissing(asking: Asking, type: Class, written: Class[]): Lookup {
  const { session, name, neighbours, isCalled } = asking;
  const makers = bodiesOf(session, type);
  const bodies = [...makers, ...neighbours];
  const outcome = outcomeOfHook(asking, type);
  if (outcome === 'answers') return MADE;
  // A stub leaves out bases that the source has, and the members that they bring.
  const isOnlyInSource = (each: Class) =>
    isStub(pathOfClass(each)) && sourceOf(session, pathOfClass(each)) && !sourceOfClass(session, each);
  if (written.some(isOnlyInSource) && isSpelled(session, bodies, name, 'member')) return MADE;

  const hooked = written.filter((each) => hookOf(session, each));
  const isOwnClass = (each: Class) => isOwn(session, pathOfClass(each));
  const isTrusted = (each: Class) => isTyped(session, pathOfClass(each));
  const isSetByName = () =>
    textsSpelling(session, bodies, name, 'quoted').some(({ text }) => /\bsetattr\(|\.__dict__\b/.test(text));
  const isStandardObject = !written.length && !type.shared.fullName.startsWith('builtins.');
  // Python's library fills some objects from what it is given, as it does a log record from `extra`.
  if (isStandardObject && !isCalled && isSpelled(session, ['own'], name, 'quoted', 'keyword')) return MADE;
  // A package may fill any object that it is handed.
  if (
    written.some(isOwnClass) &&
    (isSpelled(session, ['own'], name, 'quoted') || isPatterned(session, neighbours, name))
  )
    return MADE;
  if (outcome !== 'data' && !hooked.length)
    return !isCalled && !written.every(isTrusted) && isSetByName() ? MADE : MISSING;
  if (outcome !== 'data' && written.every(isTrusted)) {
    const isListed = hooked.some((each) => isListedBy(session, each, name));
    return isListed || isSpelled(session, ['own'], name, 'quoted', 'keyword') ? MADE : MISSING;
  }

  const isMentioned = hooked.some((each) => hookOf(session, each) === 'outside')
    ? isSpelled(session, bodies, name, 'quoted', 'member') || isPatterned(session, bodies, name)
    : hooked.some((each) => isListedBy(session, each, name));
  const holdsOnlyDeclared =
    outcome !== 'data' &&
    written.every((each) => isTrusted(each) || isOwnClass(each)) &&
    !hooked.some((each) => isOwnClass(each) && !customMetaclassOf(each));
  // Data can have any name, but a method that nothing defines is not among it.
  return !isMentioned && !isAddedByOthers(asking, makers) && (isCalled || holdsOnlyDeclared) ? MISSING : MADE;
}

/** Whether a class, or an instance of it, has an attribute. */
export function memberOfClass(asking: Asking, type: Class): Lookup {
  const { session, name, neighbours, isCalled, isGuessed, isExact } = asking;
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
  const isUnclear = [...type.shared.mro, type.shared.effectiveMetaclass].some((each) =>
    isType(each, 'Unknown', 'Any'),
  );
  const hidden = isUnclear ? basesBehindFallbacks(session, type) : [];
  const hasUnknownBase =
    !hidden || hidden.some((base) => declaringClass(base, name) || !isStandard(pathOfClass(base)));
  const isLoose =
    STANDS_FOR_ANYTHING.test(type.shared.fullName) ||
    type.shared.baseClasses.some((base) => isType(base, 'Class') && base.shared.name === 'Protocol');
  const isPrivate = name.startsWith('_') && !name.endsWith('__');
  if (
    hasUnknownBase ||
    isLoose ||
    isPrivate ||
    (name.startsWith('__') && !isCalled) ||
    hasMadeBase(session, type)
  )
    return OPEN;
  if (classes.some((each) => isLeftOutOfStub(session, pathOfClass(each), name))) return OPEN;
  if (isPatched(asking, bodiesOf(session, type))) return OPEN;
  if (isGuessed && isSpelled(session, [...bodies, 'standard'], name, 'member')) return OPEN;
  const standard: Body[] = isStandard(pathOfClass(type)) ? ['standard'] : [];
  if (type.priv.includeSubclasses && !isExact && isInSubclass(asking, type, [...bodies, ...standard]))
    return OPEN;
  return madeOrMissing(asking, type, written);
}
