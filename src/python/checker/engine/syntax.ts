import { pyright } from './pyright.ts';

interface Fields {
  Argument: { argCategory: Stars; name?: Node<'Name'>; valueExpr: Node };
  Assignment: { leftExpr: Node; rightExpr: Node };
  AssignmentExpression: { name: Node<'Name'>; rightExpr: Node };
  Await: { expr: Node };
  BinaryOperation: { leftExpr: Node; operator: number; rightExpr: Node };
  Call: { leftExpr: Node; args: Node<'Argument'>[] };
  Class: {
    decorators: Node<'Decorator'>[];
    arguments: Node<'Argument'>[];
    name: Node<'Name'>;
    suite: Node<'Suite'>;
  };
  ComprehensionFor: { isAsync?: boolean; targetExpr: Node; iterableExpr: Node };
  Constant: object;
  Decorator: { expr: Node };
  Del: object;
  Dictionary: { items: Node[] };
  DictionaryExpandEntry: { expr: Node };
  DictionaryKeyEntry: object;
  Ellipsis: object;
  Except: { typeExpr?: Node; name?: Node<'Name'>; exceptSuite: Node<'Suite'> };
  For: { isAsync?: boolean; targetExpr: Node; iterableExpr: Node };
  FormatString: object;
  Function: {
    decorators: Node<'Decorator'>[];
    isAsync: boolean;
    name: Node<'Name'>;
    params: Node<'Parameter'>[];
    returnAnnotation?: Node;
    suite: Node<'Suite'>;
  };
  Global: { targets: Node<'Name'>[] };
  If: { testExpr: Node; ifSuite: Node<'Suite'>; elseSuite?: Node<'Suite' | 'If'> };
  Import: { list: Node<'ImportAs'>[] };
  ImportAs: { module: Node<'ModuleName'>; alias?: Node<'Name'> };
  ImportFrom: { module: Node<'ModuleName'>; imports: Node<'ImportFromAs'>[]; isWildcardImport: boolean };
  ImportFromAs: { name: Node<'Name'>; alias?: Node<'Name'> };
  Index: { leftExpr: Node; items: Node<'Argument'>[] };
  Lambda: object;
  List: { items: Node[] };
  MemberAccess: { leftExpr: Node; member: Node<'Name'> };
  Module: { statements: Node[] };
  ModuleName: { leadingDots: number; nameParts: Node<'Name'>[] };
  Name: { value: string };
  Nonlocal: object;
  Number: { value: number | bigint };
  Parameter: { category: Stars; name?: Node<'Name'>; annotation?: Node; defaultValue?: Node };
  Pass: object;
  PatternCapture: object;
  PatternClassArgument: { name?: Node<'Name'> };
  Raise: { expr?: Node };
  Return: { expr?: Node };
  Set: { items: Node[] };
  StatementList: { statements: Node[] };
  String: { value: string };
  StringList: { strings: Node<'String' | 'FormatString'>[] };
  Suite: { statements: Node[] };
  Ternary: { ifExpr: Node; testExpr: Node; elseExpr: Node };
  Try: { trySuite: Node<'Suite'>; exceptClauses: Node<'Except'>[]; elseSuite?: Node<'Suite'> };
  Tuple: { items: Node[] };
  TypeAnnotation: { valueExpr: Node; annotation: Node };
  UnaryOperation: { expr: Node; operator: number };
  With: { isAsync?: boolean; withItems: Node<'WithItem'>[]; suite: Node<'Suite'> };
  WithItem: { expr: Node; target?: Node };
  /** Any of the kinds that the checker never looks into. */
  Other: object;
}

/** How many stars stand before a parameter or an argument. */
export type Stars = 0 | 1 | 2;

export type Kind = keyof Fields;

/** A node of Pyright's tree. `kind` is only in the type, so that `is` can narrow it. */
export type Node<Of extends Kind = Kind> = Of extends Kind
  ? { kind: Of; nodeType: number; start: number; length: number; parent?: Node; d: Fields[Of] }
  : never;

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
