import type { Session } from '../engine/session.ts';
import {
  descendants,
  hasOperator,
  is,
  isName,
  lastNameOf,
  statementsOf,
  stringIn,
  type Node,
} from '../engine/syntax.ts';
import { resolved } from './modules.ts';

/** What a `__getattr__` may do with a name: refuse it, look it up among its `data`, or answer in some other way. */
export type Outcome = 'refuses' | 'data' | 'answers';

const WORST_FIRST: Outcome[] = ['answers', 'data', 'refuses'];

/** Follows a `__getattr__` for one name, down each branch that the name alone does not rule out. */
export function outcomeOf(session: Session, hook: Node<'Function'>, name: string): Outcome {
  const parameter = hook.d.params.at(-1)?.d.name?.d.value ?? '';
  const isAsked = (node: Node | undefined) => isName(node, parameter);

  /** The strings of a literal collection, or of a constant that is one. */
  function stringsIn(node: Node): string[] | undefined {
    const single = stringIn(node);
    if (single !== undefined) return [single];
    if (is(node, 'Name')) {
      const [declared, again] = session.evaluator.getDeclInfoForNameNode(node)?.decls ?? [];
      const value = !again && resolved(session, declared)?.inferredTypeSource;
      return value && !is(value, 'Name') ? stringsIn(value) : undefined;
    }
    // An empty one is there to be filled.
    if (!is(node, 'Tuple', 'List', 'Set', 'Dictionary') || !node.d.items.length) return undefined;
    const keys = node.d.items.map((item) =>
      stringIn(is(node, 'Dictionary') ? [...descendants(item)][1] : item),
    );
    return keys.every((key) => key !== undefined) ? keys : undefined;
  }

  function truthOf(test: Node): boolean | undefined {
    const negated = (truth?: boolean) => (truth === undefined ? truth : !truth);
    if (is(test, 'UnaryOperation'))
      return hasOperator(test, 'not') ? negated(truthOf(test.d.expr)) : undefined;
    if (is(test, 'Call') && is(test.d.leftExpr, 'MemberAccess') && isAsked(test.d.leftExpr.d.leftExpr)) {
      const method = test.d.leftExpr.d.member.d.value;
      const affixes =
        test.d.args[0] && /^(start|end)swith$/.test(method)
          ? stringsIn(test.d.args[0].d.valueExpr)
          : undefined;
      return affixes?.some((affix) =>
        method === 'startswith' ? name.startsWith(affix) : name.endsWith(affix),
      );
    }
    if (!is(test, 'BinaryOperation')) return undefined;
    if (hasOperator(test, 'and', 'or')) {
      const [deciding, sides] = [hasOperator(test, 'or'), [test.d.leftExpr, test.d.rightExpr].map(truthOf)];
      return sides.includes(deciding) ? deciding : sides.includes(undefined) ? undefined : !deciding;
    }
    const isAmong = isAsked(test.d.leftExpr) ? stringsIn(test.d.rightExpr)?.includes(name) : undefined;
    return hasOperator(test, '==', 'in')
      ? isAmong
      : hasOperator(test, '!=', 'not in')
        ? negated(isAmong)
        : undefined;
  }

  function outcomeOfValue(value: Node | undefined): Outcome {
    if (is(value, 'Index') && isAsked(value.d.items[0]?.d.valueExpr)) return 'data';
    return is(value, 'Call') && /^(object|super\(\))\.__getattribute__\(/.test(session.textOf(value))
      ? 'refuses'
      : 'answers';
  }

  const outcomes = new Set<Outcome>();

  /** Tells whether the code after the statement can be reached. */
  function follow(node: Node | undefined): boolean {
    if (is(node, 'Suite')) return statementsOf(node).every(follow);
    if (is(node, 'Raise', 'Return'))
      return !outcomes.add(is(node, 'Raise') ? 'refuses' : outcomeOfValue(node.d.expr));
    if (is(node, 'If')) {
      const truth = truthOf(node.d.testExpr);
      return [truth !== false && follow(node.d.ifSuite), truth !== true && follow(node.d.elseSuite)].includes(
        true,
      );
    }
    if (is(node, 'Try')) {
      const handled = node.d.exceptClauses.map(({ d }) => follow(d.exceptSuite));
      return [follow(node.d.trySuite) && follow(node.d.elseSuite), ...handled].includes(true);
    }
    for (const inner of node ? descendants(node, (each) => !is(each, 'Function')) : [])
      if (is(inner, 'Return') && !is(node, 'Function')) outcomes.add(outcomeOfValue(inner.d.expr));
    return true;
  }

  const isRebound = [...descendants(hook.d.suite)].some(
    (node) => is(node, 'Assignment') && isAsked(node.d.leftExpr),
  );
  const isWrapped = hook.d.decorators.some(
    ({ d }) => !/^(final|override)$/.test(lastNameOf(d.expr)?.d.value ?? ''),
  );
  if (isRebound || isWrapped || follow(hook.d.suite)) return 'answers';
  return WORST_FIRST.find((outcome) => outcomes.has(outcome)) ?? 'answers';
}
