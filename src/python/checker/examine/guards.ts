import type { File } from '../engine/session.ts';
import {
  ancestorsOf,
  descendants,
  enclosing,
  endOf,
  holds,
  is,
  isName,
  statementsOf,
  stringIn,
  type Node,
} from '../engine/syntax.ts';
import type { Examination } from './examination.ts';

const ASKS_FOR_VERSION =
  /(?<![a-z])version|\b(is_)?py(thon)?_?\d|\b(has|have)_\w|_(v\d|[gl][et]_?\d)|\bcompat\b|\bpypy\b/i;
const SILENCED = /#\s*((type|pyright|ty|pyrefly):\s*ignore|noqa\b(?!:)|noqa:.*\bF821|pylint:\s*disable)/;

/** The exception that a failing use raises, by the pattern of the names that catch it and little else. */
export const RAISES = {
  member: /\bAttributeError\b/,
  import: /\b(ImportError|ModuleNotFoundError)\b/,
  call: /\bTypeError\b/,
  name: /\b(NameError|UnboundLocalError)\b/,
};

const EXITS = /^(raise\b|(sys\.)?exit\()/;

/** A handler that gives up, or that is there for other failures too, offers no way round a missing name. */
function guardOfHandler(
  { d }: Node<'Except'>,
  guarded: Node<'Suite'>,
  raises: RegExp,
  textOf: (node: Node) => string,
) {
  const caught = d.typeExpr ? textOf(d.typeExpr) : 'Exception';
  const isImport = raises === RAISES.import;
  // A handler for everything is there for other failures, unless all that it guards is an import.
  const isGuard = /\b(Base)?Exception\b/.test(caught)
    ? isImport && ![...descendants(guarded)].some((inner) => is(inner, 'Call'))
    : raises.test(caught);
  if (!isGuard) return undefined;
  const steps = statementsOf(d.exceptSuite).map(textOf);
  const givesUp =
    EXITS.test(steps.at(-1) ?? '') || (isImport && steps.every((step) => step.startsWith('print(')));
  return givesUp || (!isImport && is(d.typeExpr, 'Tuple')) ? 'doubted' : 'tested';
}

const namesTestedIn = new WeakMap<Node, Set<string | undefined>>();

/** The attributes that a file asks for with `hasattr`, or with a `getattr` that has a default. */
function testedNames({ tree }: File) {
  const isTest = ({ d }: Node<'Call'>) =>
    isName(d.leftExpr, 'hasattr') || (isName(d.leftExpr, 'getattr') && d.args.length > 2);
  if (!namesTestedIn.has(tree))
    namesTestedIn.set(
      tree,
      new Set(
        [...descendants(tree)].map((node) =>
          is(node, 'Call') && isTest(node) ? stringIn(node.d.args[1]?.d.valueExpr) : undefined,
        ),
      ),
    );
  return namesTestedIn.get(tree)!;
}

/**
 * Whether the code expects that a use may fail. It has `tested` for it, or it is `doubted`: the use stands under a
 * test of a version or a handler that gives up, or its author has silenced the checkers.
 */
export function guardOf({ file }: Examination, node: Node, raises: RegExp, name: string) {
  const textOf = (each: Node) => file.text.slice(each.start, endOf(each));
  const expectsFailure = (text: string) =>
    /raises|suppress/i.test(text) && (raises.test(text) || /\bException\b/.test(text));
  const scope = enclosing(node, 'Function', 'Lambda');
  const above = ancestorsOf(node);
  const guards = above
    .filter((each) => !scope || holds(scope, each))
    .flatMap((each) => {
      if (is(each, 'Lambda'))
        return is(each.parent, 'Argument') && expectsFailure(textOf(each.parent.parent!)) ? 'tested' : [];
      if (is(each, 'With'))
        return holds(each.d.suite, node) && each.d.withItems.map(textOf).some(expectsFailure) ? 'tested' : [];
      if (!is(each, 'Try') || !holds(each.d.trySuite, node)) return [];
      return each.d.exceptClauses.flatMap(
        (handler) => guardOfHandler(handler, each.d.trySuite, raises, textOf) ?? [],
      );
    });
  if (guards.includes('tested') || testedNames(file).has(name)) return 'tested';

  const statement = above.find((each) => is(each.parent, 'StatementList')) ?? node;
  const lineEnd = file.text.indexOf('\n', endOf(statement));
  const isSilenced = SILENCED.test(file.text.slice(statement.start, lineEnd < 0 ? undefined : lineEnd));
  const isFallback = above.some(
    (each) =>
      is(each, 'Except') &&
      each.d.typeExpr &&
      Object.values(RAISES).some((one) => one.test(textOf(each.d.typeExpr!))) &&
      holds(each.d.exceptSuite, node),
  );
  const isByVersion = above.some(
    (each) =>
      is(each, 'If', 'Ternary') &&
      !holds(each.d.testExpr, node) &&
      ASKS_FOR_VERSION.test(textOf(each.d.testExpr)),
  );
  return guards.length || isSilenced || isFallback || isByVersion ? 'doubted' : undefined;
}
