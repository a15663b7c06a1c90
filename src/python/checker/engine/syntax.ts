import type { Kind, Node } from './nodes.ts';
import { pyright } from './pyright.ts';

export type { Node };

export const is = <Of extends Kind>(node: Node | undefined, ...kinds: Of[]): node is Node<Of> =>
  node !== undefined && kinds.some((kind) => pyright.ParseNodeTypeMap[kind] === node.nodeType);

export const hasOperator = (node: Node<'BinaryOperation' | 'UnaryOperation'>, ...operators: string[]) =>
  operators.some(
    (each) => (pyright.OperatorTypeMap[each] ?? pyright.OperatorTypeMap[`${each} `]) === node.d.operator,
  );

export const endOf = ({ start, length }: Pick<Node, 'start' | 'length'>) => start + length;

export const holds = (outer: Node | undefined, inner: Node) =>
  outer !== undefined && outer.start <= inner.start && endOf(inner) <= endOf(outer);

/** A node and all below it, in the order of the text. What `enters` refuses is given, but not looked into. */
export function* descendants(root: Node, enters: (node: Node) => boolean = () => true) {
  const waiting = [root];
  for (let node; (node = waiting.pop());) {
    yield node;
    if (node !== root && !enters(node)) continue;
    const children = pyright.getChildNodes(node);
    for (let at = children.length; at--;) if (children[at]) waiting.push(children[at]!);
  }
}

export function ancestorsOf(node: Node) {
  const all: Node[] = [];
  for (let above = node.parent; above; above = above.parent) all.push(above);
  return all;
}

export const enclosing = <Of extends Kind>(node: Node, ...kinds: Of[]) =>
  ancestorsOf(node).find((above): above is Node<Of> => is(above, ...kinds));

export const statementsOf = ({ d }: Node<'Suite' | 'Module'>) =>
  d.statements.flatMap((each) => (is(each, 'StatementList') ? each.d.statements : [each]));

/** The statements of a function, without its docstring. */
export const bodyOf = ({ d }: Node<'Function'>) =>
  statementsOf(d.suite).filter((each) => !is(each, 'StringList'));

export const isName = (node: Node | undefined, name: string) => is(node, 'Name') && node.d.value === name;

/** The value of a string that has nothing filled in. */
export const stringIn = (node: Node | undefined) =>
  is(node, 'StringList') && node.d.strings.every((each) => is(each, 'String'))
    ? node.d.strings.map((each) => (each as Node<'String'>).d.value).join('')
    : undefined;

/** The name that an expression ends in: `c` for `a.b.c`, and for `a.b.c()` too. */
export const lastNameOf = (node: Node | undefined): Node<'Name'> | undefined =>
  is(node, 'Name')
    ? node
    : is(node, 'MemberAccess')
      ? node.d.member
      : is(node, 'Call')
        ? lastNameOf(node.d.leftExpr)
        : undefined;

/** The call of which `node` is the callee. */
export const callOf = (node: Node) =>
  is(node.parent, 'Call') && node.parent.d.leftExpr === node ? node.parent : undefined;

/** The accesses that go on from `node`: those of `b` and `c` for the `a` of `a.b.c`. */
export const accessesAfter = (node: Node): Node<'MemberAccess'>[] =>
  is(node.parent, 'MemberAccess') && node.parent.d.leftExpr === node
    ? [node.parent, ...accessesAfter(node.parent)]
    : [];

/** Whether a name or an attribute is given a value here, and so need not exist before. */
export function isAssigned(node: Node): boolean {
  const { parent } = node;
  if (is(parent, 'Tuple', 'List')) return isAssigned(parent);
  if (is(parent, 'TypeAnnotation')) return parent.d.valueExpr === node;
  if (is(parent, 'For', 'ComprehensionFor')) return parent.d.targetExpr === node;
  if (is(parent, 'WithItem')) return parent.d.target === node;
  return is(parent, 'Assignment') && parent.d.leftExpr === node;
}

export const dottedNameOf = ({ d }: Node<'ModuleName'>) => d.nameParts.map((part) => part.d.value).join('.');

const bindings = new WeakMap<Node, Map<string, Node[]>>();

function boundBy(node: Node) {
  if (is(node, 'Function', 'Class', 'AssignmentExpression')) return node.d.name;
  if (is(node, 'ImportAs')) return node.d.alias ?? node.d.module.d.nameParts[0];
  if (is(node, 'ImportFromAs')) return node.d.alias ?? node.d.name;
  return is(node, 'Name') && isAssigned(node) ? node : undefined;
}

/** What binds each name of a scope, on any branch. Pyright leaves out those that it takes for unreachable. */
export function bindingsIn(scope: Node<'Module' | 'Class' | 'Function'>) {
  if (!bindings.has(scope)) {
    const found = new Map<string, Node[]>();
    const body = is(scope, 'Module') ? scope : scope.d.suite;
    for (const node of descendants(
      body,
      (each) => !is(each, 'Function', 'Class', 'Lambda', 'Call', 'Dictionary'),
    )) {
      const name = boundBy(node)?.d.value;
      if (name) found.set(name, [...(found.get(name) ?? []), node]);
    }
    bindings.set(scope, found);
  }
  return bindings.get(scope)!;
}

/** The names of a definition and of the classes that it is in, outermost first. `undefined` inside a function. */
export function qualifiedNameOf(node: Node<'Function' | 'Class'>): string[] | undefined {
  const outer = enclosing(node, 'Function', 'Class');
  if (is(outer, 'Function')) return undefined;
  const before = outer ? qualifiedNameOf(outer) : [];
  return before && [...before, node.d.name.d.value];
}

/** Whether a name is an attribute's or a keyword's, and so no variable. */
export const isLabel = (node: Node<'Name'>) =>
  (is(node.parent, 'MemberAccess') && node.parent.d.member === node) ||
  (is(node.parent, 'Argument', 'PatternClassArgument') && node.parent.d.name === node);
