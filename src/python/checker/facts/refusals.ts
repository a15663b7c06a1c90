import {
  descendants,
  enclosing,
  hasOperator,
  is,
  isAssigned,
  isName,
  lastNameOf,
  statementsOf,
  type Node,
} from '../engine/syntax.ts';

// The ways in which a function's code turns down what is left in its `**kwargs`.

export const isWarning = (node: Node) => is(node, 'Call') && /warn/i.test(lastNameOf(node)?.d.value ?? '');
export const raises = (suite: Node<'Suite'>) => statementsOf(suite).some((each) => is(each, 'Raise'));

const isNothing = (node: Node) =>
  is(node, 'Constant') ||
  (is(node, 'Number') && node.d.value === 0) ||
  (is(node, 'Dictionary') && !node.d.items.length);

/** The `if` that tests `node` for being there or not empty, and nothing else. */
export function testOf(node: Node): Node<'If'> | undefined {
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
export function looksOnlyToRefuse(source: Node<'Function'>, mentions: Node[]) {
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
