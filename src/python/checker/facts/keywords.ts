import { isIdentifier } from '../../../core/text.ts';
import { pathOf, type Session } from '../engine/session.ts';
import {
  ancestorsOf,
  bodyOf,
  callOf,
  descendants,
  enclosing,
  hasOperator,
  holds,
  is,
  isAssigned,
  isName,
  lastNameOf,
  statementsOf,
  stringIn,
  type Node,
} from '../engine/syntax.ts';
import { classesOf, isDeclaredAs, isType } from '../engine/types.ts';
import { sourceOfClass } from './classes.ts';
import { definitionAt } from './modules.ts';
import { distributionAt, isStandard } from './origin.ts';
import {
  calleesOf,
  constructorOf,
  methodAmong,
  opaqueDecoratorsOf,
  paramsOfNode,
  type Callee,
  type Param,
} from './signatures.ts';
import { isSpelled, spelledAs } from './spelling.ts';

const MAX_DEPTH = 8;
const MAX_FUNCTIONS = 60;

/**
 * What becomes of a keyword. It is `taken` by name, or `refused` with an exception, or dropped, `warned` of or
 * `ignored`. It may also be `stored` with the rest of `**kwargs`, or go where the checker cannot follow.
 */
export type Fate = 'taken' | 'unknown' | 'stored' | 'refused' | 'warned' | 'ignored';
const KINDEST_FIRST: Fate[] = ['taken', 'unknown', 'stored', 'refused', 'warned', 'ignored'];
const kindest = (fates: Fate[]) => KINDEST_FIRST.find((fate) => fates.includes(fate)) ?? 'ignored';

/** A keyword that is taken somewhere along the way, and the function that takes it. */
export interface Accepted extends Pick<Param, 'name' | 'type'> {
  by: Callee;
  depth: number;
}

const isWarning = (node: Node) => is(node, 'Call') && /warn/i.test(lastNameOf(node)?.d.value ?? '');
const raises = (suite: Node<'Suite'>) => statementsOf(suite).some((each) => is(each, 'Raise'));

const isNothing = (node: Node) =>
  is(node, 'Constant') ||
  (is(node, 'Number') && node.d.value === 0) ||
  (is(node, 'Dictionary') && !node.d.items.length);

/** The `if` that tests `node` for being there or not empty, and nothing else. */
function testOf(node: Node): Node<'If'> | undefined {
  const { parent } = node;
  if (is(parent, 'If')) return parent;
  const isSize = is(parent, 'Argument') && isName((parent.parent as Node<'Call'>).d.leftExpr, 'len');
  if (isSize) return testOf(parent.parent!);
  return is(parent, 'BinaryOperation') &&
    parent.d.leftExpr === node &&
    hasOperator(parent, 'is not', '>', '!=') &&
    isNothing(parent.d.rightExpr)
    ? testOf(parent)
    : undefined;
}

/** Whether a function looks for a keyword in `**kwargs` only to raise an exception. */
function looksOnlyToRefuse(source: Node<'Function'>, mentions: Node[]) {
  return mentions.every((mention) => {
    if (enclosing(mention, 'Raise')) return true;
    const read = is(mention.parent, 'Argument') ? mention.parent.parent! : mention.parent!;
    const isPresence = is(read, 'Call') || (is(read, 'BinaryOperation') && hasOperator(read, 'in'));
    const variable = is(read.parent, 'Assignment') ? lastNameOf(read.parent.d.leftExpr)?.d.value : undefined;
    const uses = variable
      ? [...descendants(source)].filter((node) => isName(node, variable) && !isAssigned(node))
      : [read];
    return (
      isPresence &&
      uses.length > 0 &&
      uses.every((use) => enclosing(use, 'Raise') || (testOf(use) && raises(testOf(use)!.d.ifSuite)))
    );
  });
}

/** Follows a keyword from a call through each `**kwargs` that hands it on. `given` are the call's other keywords. */
export function fateOf(session: Session, first: Callee, keyword: string, given: string[]) {
  const accepted: Accepted[] = [];
  const seen = new Set<Node>();

  function calleesAt({ d: { leftExpr } }: Node<'Call'>, from: Callee) {
    const { receiver, source } = from;
    const [declared] =
      (is(leftExpr, 'Name') && session.evaluator.getDeclInfoForNameNode(leftExpr)?.decls) || [];
    // The caller chose what is called here.
    if (is(leftExpr, 'Name') && isDeclaredAs(declared, 'parameter') && given.includes(leftExpr.d.value))
      return undefined;
    const self = from.isBound ? source!.d.params[0]?.d.name?.d.value : undefined;
    let found: Callee | undefined;
    if (receiver && self === 'cls' && isName(leftExpr, self)) found = constructorOf(session, receiver);
    else if (receiver && self && is(leftExpr, 'MemberAccess')) {
      const [classes, owner] = [classesOf(receiver), enclosing(source!, 'Class')];
      const isSuper = lastNameOf(leftExpr.d.leftExpr)?.d.value === 'super';
      const start = isSuper
        ? classes.findIndex(
            (each) => each.shared.name === owner?.d.name.d.value && sourceOfClass(session, each) === owner,
          ) + 1
        : 0;
      if (isSuper && (!start || receiver.shared.mro.some((each) => !isType(each, 'Class')))) return undefined;
      if (isSuper || isName(leftExpr.d.leftExpr, self))
        found = methodAmong(session, classes.slice(start), leftExpr.d.member.d.value, receiver);
    }
    const callees = found ? [found] : calleesOf(session, session.evaluator.getType(leftExpr));
    // `Base.__init__(self, **kwargs)` goes on with the same object.
    return callees?.map((each) =>
      each.name === '__init__' && !each.isBound ? { ...each, receiver, isBound: true } : each,
    );
  }

  /** What one use of the dictionary means for the keyword. A copy of it is added to `names`. */
  function fateAt(use: Node, from: Callee, depth: number, names: Set<string>): Fate[] {
    const { parent } = use;
    const noteKey = (key: Node | undefined): Fate[] => {
      const name = stringIn(key);
      if (name === undefined) return ['unknown'];
      if (isIdentifier(name)) accepted.push({ name, by: from, depth });
      return [];
    };
    if (isAssigned(use) || ancestorsOf(use).some((above) => is(above, 'Raise') || isWarning(above)))
      return [];
    const test = testOf(use);
    if (test)
      return raises(test.d.ifSuite)
        ? ['refused']
        : [...descendants(test.d.ifSuite)].some(isWarning)
          ? ['warned']
          : [];
    if (is(parent, 'UnaryOperation')) return [];
    if (is(parent, 'Index')) return isAssigned(parent) ? [] : noteKey(parent.d.items[0]?.d.valueExpr);
    if (is(parent, 'BinaryOperation') && hasOperator(parent, 'in', 'not in'))
      return noteKey(parent.d.leftExpr);
    if (is(parent, 'DictionaryExpandEntry')) return fateAt(parent.parent!, from, depth, names);
    if (is(parent, 'Assignment') && is(parent.d.leftExpr, 'Name'))
      return (names.add(parent.d.leftExpr.d.value), []);
    const method = is(parent, 'MemberAccess') ? callOf(parent) : undefined;
    if (method) {
      const name = lastNameOf(method)!.d.value;
      if (/^(get|pop|setdefault)$/.test(name)) return noteKey(method.d.args[0]?.d.valueExpr);
      return name === 'update' ? [] : name === 'copy' ? fateAt(method, from, depth, names) : ['stored'];
    }
    if (!is(parent, 'Argument') || !is(parent.parent, 'Call')) return ['stored'];
    if (isName(parent.parent.d.leftExpr, 'dict')) return fateAt(parent.parent, from, depth, names);
    if (parent.d.argCategory !== 2) return ['stored'];
    // The function's own `except` may try again without the keyword.
    const isTried = ancestorsOf(use).some(
      (above) =>
        is(above, 'Try') &&
        holds(above.d.trySuite, use) &&
        above.d.exceptClauses.some(
          ({ d }) => d.typeExpr && /TypeError/.test(session.textOf(d.typeExpr)) && !raises(d.exceptSuite),
        ),
    );
    return (
      (!isTried && calleesAt(parent.parent, from)?.map((next) => follow(next, depth + 1))) || ['unknown']
    );
  }

  /** A decorator can rename a keyword, or take one for itself. */
  const isForDecorator = (source: Node<'Function'>) =>
    opaqueDecoratorsOf(source).some((decorator) => {
      const real = definitionAt(session, lastNameOf(decorator.d.expr));
      if (!real || real.uri.isEmpty() || isDeclaredAs(real, 'import')) return true;
      const path = real.uri.getFilePath();
      const text = isStandard(path)
        ? ''
        : isDeclaredAs(real, 'function', 'class') && !path.endsWith('.pyi')
          ? session.textOf(real.node)
          : undefined;
      const bodies = [distributionAt(session, path) ?? ('own' as const)];
      return text === undefined
        ? isSpelled(session, bodies, keyword, 'word')
        : spelledAs(keyword, 'word').test(`${session.textOf(decorator)} ${text}`) ||
            isSpelled(session, bodies, keyword, 'quoted');
    });

  function followSource(callee: Callee, source: Node<'Function'>, depth: number): Fate {
    const params = paramsOfNode(source, callee.isBound);
    accepted.push(
      ...params.filter(({ byKeyword }) => byKeyword).map(({ name }) => ({ name, by: callee, depth })),
    );
    if (params.some(({ name, byKeyword }) => byKeyword && name === keyword)) return 'taken';
    if (isForDecorator(source)) return 'unknown';
    const rest = params.find(({ stars }) => stars === 2)?.name;
    if (!rest) return 'refused';
    if (seen.has(source)) return 'ignored';
    if (depth > MAX_DEPTH || seen.add(source).size > MAX_FUNCTIONS) return 'unknown';
    // A body that does nothing stands for what a subclass or a decorator does.
    if (
      bodyOf(source).every(
        (each) => is(each, 'Pass', 'Ellipsis', 'Raise', 'Return') && !session.textOf(each).includes(rest),
      )
    )
      return 'unknown';
    const nodes = [...descendants(source.d.suite)];
    if (nodes.some((node) => isName(node, 'locals'))) return 'unknown';
    const names = new Set([rest]);
    const fates = nodes.flatMap((node) =>
      is(node, 'Name') && names.has(node.d.value) && !isLabel(node) ? fateAt(node, callee, depth, names) : [],
    );
    const mentions = nodes.filter((node) => stringIn(node) === keyword);
    if (mentions.length) return looksOnlyToRefuse(source, mentions) ? 'refused' : 'taken';
    return !fates.length && opaqueDecoratorsOf(source).length ? 'unknown' : kindest(fates);
  }

  function follow(callee: Callee, depth: number): Fate {
    const declared = callee.overloads.flat();
    accepted.push(
      ...declared
        .filter(({ byKeyword }) => byKeyword)
        .map(({ name, type }) => ({ name, type, by: callee, depth })),
    );
    if (declared.some(({ name, byKeyword }) => byKeyword && name === keyword)) return 'taken';
    if (callee.isModel) return 'stored';
    const isClosed = !declared.some(({ stars }) => stars === 2);
    if (!callee.source) return isClosed ? 'refused' : 'unknown';
    const fate = followSource(callee, callee.source, depth);
    if (!isClosed || (fate !== 'unknown' && fate !== 'stored')) return fate;
    // The declarations list every keyword, and the code hands them on. It may still take one that they leave out.
    const bodies = [distributionAt(session, pathOf(callee.source)) ?? ('own' as const)];
    const isDecorated = opaqueDecoratorsOf(callee.source).length > 0;
    return isSpelled(
      session,
      bodies,
      keyword,
      ...(isDecorated ? (['word'] as const) : (['quoted', 'keyword'] as const)),
    )
      ? fate
      : 'refused';
  }

  return { fate: follow(first, 0), accepted };
}

/** The keywords that a call may be given, with those behind its `**kwargs`. No keyword is a space, so the search goes all the way. */
export const keywordsOf = (session: Session, callee: Callee) => fateOf(session, callee, ' ', []).accepted;

/** Whether a name is an attribute's or a keyword's, and so no variable. */
export const isLabel = (node: Node<'Name'>) =>
  (is(node.parent, 'MemberAccess') && node.parent.d.member === node) ||
  (is(node.parent, 'Argument', 'PatternClassArgument') && node.parent.d.name === node);
