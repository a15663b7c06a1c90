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
  isLabel,
  isName,
  lastNameOf,
  stringIn,
  type Node,
} from '../engine/syntax.ts';
import { classesOf, isDeclaredAs, isType } from '../engine/types.ts';
import { sourceOfClass } from './classes.ts';
import { definitionAt } from './modules.ts';
import { distributionAt, isStandard } from './origin.ts';
import { isWarning, looksOnlyToRefuse, raises, testOf } from './refusals.ts';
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
 * What becomes of a keyword. It is `taken` by name, `refused` with an exception, dropped and `warned` of, or `ignored`.
 * It is `keyed` if the code looks for names that it computes, `stored` if it is kept with the rest of `**kwargs`, and
 * `unknown` if it goes where the checker cannot follow.
 */
export type Fate = 'taken' | 'unknown' | 'stored' | 'keyed' | 'refused' | 'warned' | 'ignored';
const KINDEST_FIRST: Fate[] = ['taken', 'unknown', 'stored', 'keyed', 'refused', 'warned', 'ignored'];
const kindest = (fates: Fate[]) => KINDEST_FIRST.find((fate) => fates.includes(fate)) ?? 'ignored';

/** A keyword that is taken somewhere along the way, and the function that takes it. */
export interface Accepted extends Pick<Param, 'name' | 'type'> {
  by: Callee;
  depth: number;
}

/** The names that stand in lists of strings in the class round a node, or else in its module. */
const listedAround = (node: Node) =>
  [...descendants(enclosing(node, 'Class', 'Module')!)]
    .filter((each) => is(each.parent, 'List', 'Tuple', 'Set', 'DictionaryKeyEntry'))
    .flatMap((each) => stringIn(each) ?? [])
    .filter(isIdentifier);

/** Follows a keyword from a call through each `**kwargs` that hands it on. `given` are the call's other keywords. */
export function fateOf(session: Session, first: Callee, keyword: string, given: string[]) {
  const accepted: Accepted[] = [];
  const seen = new Set<Node>();
  /** The functions that are handed the dictionary itself, and those of them that give it back. */
  const [helpers, returning] = [new Set<Node>(), new Set<Node>()];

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
      if (name === undefined) {
        accepted.push(...listedAround(use).map((listed) => ({ name: listed, by: from, depth })));
        return ['keyed'];
      }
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
    if (
      is(parent, 'UnaryOperation') ||
      (is(parent, 'Return') && helpers.has(from.source!) && returning.add(from.source!))
    )
      return [];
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
    if (parent.d.argCategory !== 2) return handedOver(parent, from, depth, names);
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

  function followDictionary(callee: Callee, source: Node<'Function'>, rest: string, depth: number): Fate {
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

  /** The dictionary is given whole to a helper, such as one that checks the options. */
  function handedOver(argument: Node<'Argument'>, from: Callee, depth: number, names: Set<string>): Fate[] {
    const call = argument.parent as Node<'Call'>;
    const [helper, other] = calleesAt(call, from) ?? [];
    const params = helper?.source ? paramsOfNode(helper.source, helper.isBound) : [];
    const param = argument.d.name
      ? params.find(({ name }) => name === argument.d.name!.d.value)
      : params.filter(({ byPosition }) => byPosition)[call.d.args.indexOf(argument)];
    const isPlain =
      !other &&
      !call.d.args.some(({ d }) => d.argCategory === 1) &&
      !opaqueDecoratorsOf(helper?.source).length;
    if (!helper?.source || !param || !isPlain) return ['stored'];
    helpers.add(helper.source);
    const fate = followDictionary(helper, helper.source, param.name, depth + 1);
    const isUsedOn = returning.has(helper.source) && !is(call.parent, 'StatementList');
    return [fate, ...(isUsedOn ? fateAt(call, from, depth, names) : [])];
  }

  function followSource(callee: Callee, source: Node<'Function'>, depth: number): Fate {
    const params = paramsOfNode(source, callee.isBound);
    accepted.push(
      ...params.filter(({ byKeyword }) => byKeyword).map(({ name }) => ({ name, by: callee, depth })),
    );
    if (params.some(({ name, byKeyword }) => byKeyword && name === keyword)) return 'taken';
    if (isForDecorator(source)) return 'unknown';
    const rest = params.find(({ stars }) => stars === 2)?.name;
    if (!rest) return 'refused';
    return followDictionary(callee, source, rest, depth);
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
    if (!isClosed || !/unknown|stored|keyed/.test(fate)) return fate;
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

/** The keywords that a call may be given, with those behind its `**kwargs`. It follows a space, which no function takes, so it meets them all. */
export const keywordsOf = (session: Session, callee: Callee) => fateOf(session, callee, ' ', []).accepted;
