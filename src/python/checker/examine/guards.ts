import { ancestorsOf, descendants, enclosing, endOf, holds, is, type Node } from '../engine/syntax.ts';
import type { Examination } from './examination.ts';

const ASKS_FOR_VERSION =
  /version|\b(is_)?py(thon)?_?\d|\b(has|have)_\w|_(v\d|[gl][et]_?\d)|\bcompat\b|\bpypy\b/i;
const SILENCED = /#\s*((type|pyright|ty|pyrefly):\s*ignore|noqa\b(?!:)|noqa:.*\bF821|pylint:\s*disable)/;

/** The exception that a failing use raises, by the pattern of the names that catch it and little else. */
export const RAISES = {
  member: /\bAttributeError\b/,
  import: /\b(ImportError|ModuleNotFoundError)\b/,
  call: /\bTypeError\b/,
  name: /\b(NameError|UnboundLocalError)\b/,
};

/**
 * Whether the code expects that a use may fail. It has `tested` for it, or it is `doubted`: the use stands under a
 * test of a version, or its author has silenced the checkers.
 */
export function guardOf({ file }: Examination, node: Node, raises: RegExp, name: string) {
  const textOf = (each: Node) => file.text.slice(each.start, endOf(each));
  const scope = enclosing(node, 'Function', 'Lambda');
  const above = ancestorsOf(node);
  const isCaught = above
    .filter((each) => !scope || holds(scope, each))
    .some((each) => {
      if (is(each, 'With'))
        return (
          holds(each.d.suite, node) &&
          each.d.withItems.some(
            (item) =>
              /raises|suppress/i.test(textOf(item)) &&
              (raises.test(textOf(item)) || /\bException\b/.test(textOf(item))),
          )
        );
      if (!is(each, 'Try') || !holds(each.d.trySuite, node)) return false;
      return each.d.exceptClauses.some(({ d: { typeExpr, exceptSuite } }) => {
        if (typeExpr && !/\b(Base)?Exception\b/.test(textOf(typeExpr))) return raises.test(textOf(typeExpr));
        // A handler for everything is there for other failures, unless all that it guards is an import.
        return (
          raises === RAISES.import && ![...descendants(each.d.trySuite)].some((inner) => is(inner, 'Call'))
        );
      });
    });
  if (isCaught || new RegExp(`\\b(hasattr|getattr)\\([^\\n]*['"]${name}['"]`).test(file.text))
    return 'tested';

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
  return isSilenced || isFallback || isByVersion ? 'doubted' : undefined;
}
