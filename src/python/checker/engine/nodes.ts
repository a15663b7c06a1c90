// Pyright's bundle has no declarations. These mirror the parts of its syntax tree that the checker reads.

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
