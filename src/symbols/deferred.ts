// A snippet reaches a few dozen of the standard library's thousands of declarations, and parsing them all was most of
// the compiler's start. So a library file is parsed without them, and each name gets a symbol that parses its own
// declarations when the checker first looks into it. TypeScript's version is pinned, and a test holds every such symbol
// against a whole parse. A walk of a library file from its top does not find the deferred statements.
import ts from 'typescript';

/** A name, its symbol's flags, whether its module exports it, and where each of its statements starts and ends. */
export type DeferredName = [name: string, flags: ts.SymbolFlags, isExported: 0 | 1, ...bounds: number[]];

/** By the position of the `declare module` or `global` block that holds them, or by `TOP_LEVEL`. */
export type Deferrals = Record<number, DeferredName[]>;
export const TOP_LEVEL = -1;

/** What the binder adds to nodes and symbols, which TypeScript's types leave out. */
export type BoundSymbol = ts.Symbol & { parent?: ts.Symbol; exportSymbol?: ts.Symbol };
export type Bound<Node = ts.Node> = Node & {
  locals: Map<string, BoundSymbol>;
  symbol: BoundSymbol;
  localSymbol?: BoundSymbol;
  jsDoc?: ts.JSDoc[];
};
export type Scope = Bound<ts.SourceFile | ts.ModuleDeclaration>;

const { bindSourceFile, objectAllocator } = ts as unknown as {
  bindSourceFile(file: ts.SourceFile, options: ts.CompilerOptions): void;
  objectAllocator: { getSymbolConstructor(): new (flags: ts.SymbolFlags, name: string) => BoundSymbol };
};

type Span = [start: number, end: number];

const spansIn = (bounds: number[]) =>
  bounds.flatMap((start, at): Span[] => (at % 2 ? [] : [[start, bounds[at + 1]!]]));

const bodyOf = (scope: Scope) => (ts.isSourceFile(scope) ? scope : (scope.body as ts.ModuleBlock));

const isGlobalFile = (scope: Scope) => ts.isSourceFile(scope) && !ts.isExternalModule(scope);

export function bound(source: ts.SourceFile) {
  bindSourceFile(source, { target: ts.ScriptTarget.ESNext });
  return source as Bound<ts.SourceFile>;
}

/** A file, and its `declare module` and `global` blocks. */
export const scopesIn = (scope: Scope): Scope[] => [
  scope,
  ...bodyOf(scope)
    .statements.filter(ts.isModuleDeclaration)
    .filter(
      ({ name, flags, body }) =>
        body && (ts.isStringLiteral(name) || flags & ts.NodeFlags.GlobalAugmentation),
    )
    .flatMap((inner) => scopesIn(inner as Scope)),
];

/** Gives the nodes of a text that was joined from `spans`, after `skipped` other characters, their places in the whole. */
function putBack(roots: readonly ts.Node[], spans: Span[], skipped = 0) {
  let length = skipped;
  const ends = spans.map(([start, end]) => (length += end - start));
  // Nodes come nearly in order, so the span of each is near that of the one before.
  let at = 0;
  function placed(offset: number, isStart: boolean) {
    const inside = isStart ? offset : offset - 1;
    while (at > 0 && inside < ends[at - 1]!) at--;
    while (at < ends.length - 1 && inside >= ends[at]!) at++;
    return offset - ends[at]! + spans[at]![1];
  }
  function move(range: { pos: number; end: number }) {
    const isEmpty = range.pos === range.end;
    range.pos = placed(range.pos, true);
    range.end = isEmpty ? range.pos : placed(range.end, false);
  }
  function visit(node: ts.Node) {
    move(node);
    (node as Bound).jsDoc?.forEach(visit);
    ts.forEachChild(node, visit, (list) => (move(list), list.forEach(visit)));
  }
  roots.forEach(visit);
}

/** Parses and binds the statements of one name, and makes them a part of `scope`. */
function parseInto(scope: Scope, name: string, spans: Span[]) {
  const { fileName, text } = scope.getSourceFile();
  const own = spans.map((span) => text.slice(...span)).join('');
  const opening = isGlobalFile(scope) ? '' : 'declare module "scope" {';
  // A block exports all that it declares, unless it has an `export` of its own.
  const closing = opening && (scope.flags & ts.NodeFlags.ExportContext ? '}' : '\nexport {} }');
  const source = bound(ts.createSourceFile(fileName, opening + own + closing, ts.ScriptTarget.ESNext));
  const twin = (opening ? source.statements[0] : source) as Scope;
  const statements = bodyOf(twin).statements.slice(0, spans.length);
  putBack(statements, spans, opening.length);
  for (const statement of statements) Object.assign(statement, { parent: bodyOf(scope) });
  return twin.locals.get(name)!;
}

const loaders = new WeakMap<ts.Symbol, () => ts.Symbol>();
const deferredPrototype = Object.create(objectAllocator.getSymbolConstructor().prototype) as object;
for (const key of ['declarations', 'valueDeclaration', 'members', 'exports'] as const)
  Object.defineProperty(deferredPrototype, key, {
    get(this: ts.Symbol) {
      return loaders.get(this)!()[key];
    },
  });

function deferredSymbol(escapedName: string, flags: ts.SymbolFlags, load: () => ts.Symbol) {
  const symbol = Object.assign(Object.create(deferredPrototype), { flags, escapedName, id: 0, mergeId: 0 });
  loaders.set(symbol, load);
  return symbol as BoundSymbol;
}

/** The symbols of a name, as the binder would have made them. An export has one among its block's locals too. */
function declare(scope: Scope, [name, flags, isExported, ...bounds]: DeferredName) {
  let parsed: BoundSymbol | undefined;
  function load() {
    if (parsed) return parsed;
    parsed = parseInto(scope, name, spansIn(bounds));
    const own = parsed.exportSymbol ?? parsed;
    // Apart from its neighbours, a namespace that only passes on a type looks like a value.
    if (!(flags & ts.SymbolFlags.Value)) own.valueDeclaration = undefined;
    const { declarations, members, exports } = own;
    for (const declaration of declarations!)
      Object.assign(declaration, { symbol }, isExported && { localSymbol: local });
    for (const table of [members, exports])
      table?.forEach((member: BoundSymbol) => (member.parent &&= symbol));
    return parsed;
  }
  const symbol = deferredSymbol(name, flags, () => load().exportSymbol ?? load());
  const local = isExported
    ? deferredSymbol(name, flags & ts.SymbolFlags.Value ? ts.SymbolFlags.ExportValue : 0, load)
    : symbol;
  scope.locals.set(name, local);
  if (!isExported) return symbol;
  [local.exportSymbol, symbol.parent] = [symbol, scope.symbol];
  scope.symbol.exports!.set(name as ts.__String, symbol);
  return symbol;
}

/** Listings and suggestions follow the order of a table, in which the binder puts functions first. */
function restoreOrder(table: Map<unknown, ts.Symbol>, starts: Map<ts.Symbol, number>) {
  const isLater = ({ flags }: ts.Symbol) => Number(!(flags & ts.SymbolFlags.Function));
  const startOf = (symbol: ts.Symbol) => starts.get(symbol) ?? symbol.declarations![0]!.pos;
  const entries = [...table].sort(([, a], [, b]) => isLater(a) - isLater(b) || startOf(a) - startOf(b));
  table.clear();
  for (const [name, symbol] of entries) table.set(name, symbol);
}

/** A library file whose `statements` lack the deferred ones. It is already bound. */
export function parseDeferring(
  text: string,
  deferrals: Deferrals,
  parse: (rest: string) => ts.SourceFile,
): ts.SourceFile {
  const names = Object.values(deferrals).flat();
  const cuts = names.flatMap(([, , , ...bounds]) => bounds).sort((a, b) => a - b);
  const kept = spansIn([0, ...cuts, text.length]).filter(([start, end]) => start < end);
  const source = bound(parse(kept.map((span) => text.slice(...span)).join('')));
  putBack([source], kept);
  Object.assign(source, { text, pos: 0, end: text.length });

  const starts = new Map<ts.Symbol, number>();
  for (const scope of scopesIn(source)) {
    for (const name of deferrals[scope === source ? TOP_LEVEL : scope.pos] ?? [])
      starts.set(declare(scope, name), name[3]!);
    restoreOrder(
      isGlobalFile(scope) ? scope.locals : (scope.symbol.exports as Map<unknown, ts.Symbol>),
      starts,
    );
  }
  return source;
}
