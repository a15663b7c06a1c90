import * as acorn from 'acorn';
import MagicString from 'magic-string';
import { withoutHashbang } from '../../../core/text.ts';

// A worker here can load no file, so an ES module becomes a generator function: its first step declares
// its bindings, which hoists them as linking does, and its second runs it. Lines keep their numbers.

export interface Origin {
  specifier: string;
  /** `*` for the namespace. */
  name: string;
}

export interface Request {
  specifier: string;
  type?: string;
  /** It binds no name, so it is there for its effect. */
  isBare?: boolean;
}

/** Plain JSON, so that it can be kept. */
export interface Transformed {
  code: string;
  isAsync: boolean;
  /** It only passes on what other modules export. */
  isBarrel: boolean;
  requests: Request[];
  /** The order is that of the setters given to `link`. */
  imports: (Origin & { local: string })[];
  exports: [exported: string, local: string][];
  reexports: [exported: string, from: Origin][];
  stars: string[];
  /** Locals that have their value before the module runs. */
  hoisted: string[];
}

export const DEFAULT_LOCAL = '__default';
const TRACK = 'globalThis[Symbol.for("touchstone.track")]';

const isNode = (value: unknown): value is acorn.AnyNode =>
  typeof (value as acorn.Node | null)?.type === 'string';
const nameOf = (node: acorn.Identifier | acorn.Literal) => ('name' in node ? node.name : String(node.value));

function walk(
  node: acorn.AnyNode,
  visit: (node: acorn.AnyNode, inFunction: boolean) => void,
  inFunction = false,
) {
  const inner = inFunction || node.type.includes('Function');
  for (const key in node) {
    const child = (node as unknown as Record<string, unknown>)[key];
    if (Array.isArray(child)) {
      for (const item of child) if (isNode(item)) walk(item, visit, inner);
    } else if (isNode(child)) walk(child, visit, inner);
  }
  visit(node, inFunction);
}

function boundBy(node: acorn.AnyNode | null | undefined): string[] {
  switch (node?.type) {
    case 'Identifier':
      return [node.name];
    case 'VariableDeclaration':
      return node.declarations.flatMap(({ id }) => boundBy(id));
    case 'FunctionDeclaration':
    case 'ClassDeclaration':
      return boundBy(node.id);
    case 'ObjectPattern':
      return node.properties.flatMap((part) => boundBy(part.type === 'Property' ? part.value : part));
    case 'ArrayPattern':
      return node.elements.flatMap(boundBy);
    case 'AssignmentPattern':
    case 'AssignmentExpression':
      return boundBy(node.left);
    case 'RestElement':
    case 'UpdateExpression':
      return boundBy(node.argument);
    case 'ParenthesizedExpression':
      return boundBy(node.expression);
    default:
      return [];
  }
}

const onlyPassesOn = (node: acorn.AnyNode) =>
  /^(Import|ExportAll)Declaration$/.test(node.type) ||
  (node.type === 'ExportNamedDeclaration' && !node.declaration) ||
  (node.type === 'ExpressionStatement' && node.directive !== undefined);

function parse(source: string, sourceType: 'module' | 'commonjs') {
  return acorn.parse(source, { ecmaVersion: 'latest', sourceType, preserveParens: true });
}

function wrap(text: MagicString, { start, end }: acorn.Node, before: string, after = ')') {
  text.prependRight(start, before).appendLeft(end, after);
}

/** What both kinds of module need rewritten. */
function rewriteShared(text: MagicString, node: acorn.AnyNode, trackAwait: boolean) {
  if (node.type === 'ImportExpression') text.update(node.start, node.start + 'import'.length, '__import');
  if (!trackAwait) return;
  if (node.type === 'AwaitExpression') wrap(text, node.argument, ` ${TRACK}.one(`);
  if (node.type === 'ForOfStatement' && node.await) wrap(text, node.right, ` ${TRACK}.each(`);
}

export function transformCommonJs(source: string, trackAwait: boolean) {
  const text = new MagicString(source);
  walk(parse(source, 'commonjs'), (node) => rewriteShared(text, node, trackAwait));
  return text.toString();
}

export function transformModule(file: string, trackAwait: boolean): Transformed {
  const source = withoutHashbang(file);
  const program = parse(source, 'module');
  const text = new MagicString(source);
  const found: Omit<Transformed, 'code' | 'exports' | 'reexports'> = {
    isAsync: false,
    isBarrel: program.body.every(onlyPassesOn),
    requests: [],
    imports: [],
    stars: [],
    hoisted: [],
  };
  const exports = new Map<string, string>();
  const reexports = new Map<string, Origin>();
  const replace = (start: number, end: number, code = ';') =>
    text.update(start, end, code + source.slice(start, end).replace(/[^\n]/g, ''));

  function request({
    source: from,
    attributes,
  }: {
    source?: acorn.Literal | null;
    attributes: acorn.ImportAttribute[];
  }) {
    const specifier = nameOf(from!);
    const type = attributes.find(({ key }) => nameOf(key) === 'type');
    found.requests.push({ specifier, type: type && nameOf(type.value) });
    return specifier;
  }

  function exportDefault({ start, declaration }: acorn.ExportDefaultDeclaration) {
    const [local] = declaration.type.endsWith('Declaration') ? boundBy(declaration) : [];
    exports.set('default', local ?? DEFAULT_LOCAL);
    // As a property called `default`, an anonymous class or function gets the name that it has in Node.
    const isValue = !local && declaration.type !== 'FunctionDeclaration';
    replace(start, declaration.start, isValue ? `;const ${DEFAULT_LOCAL}={default:` : ';');
    if (local || isValue) return;
    const head = /^(async\s+)?function\s*\*?/.exec(
      source.slice(declaration.start, declaration.start + 40),
    )![0];
    text.appendLeft(declaration.start + head.length, ` ${DEFAULT_LOCAL}`);
    found.hoisted.push(DEFAULT_LOCAL);
  }

  for (const node of program.body) {
    if (node.type === 'ImportDeclaration') {
      const specifier = request(node);
      if (!node.specifiers.length) found.requests.at(-1)!.isBare = true;
      for (const part of node.specifiers) {
        const name =
          'imported' in part
            ? nameOf(part.imported)
            : part.type === 'ImportDefaultSpecifier'
              ? 'default'
              : '*';
        found.imports.push({ local: part.local.name, specifier, name });
      }
      replace(node.start, node.end);
    } else if (node.type === 'ExportAllDeclaration') {
      if (node.exported) reexports.set(nameOf(node.exported), { specifier: request(node), name: '*' });
      else found.stars.push(request(node));
      replace(node.start, node.end);
    } else if (node.type === 'ExportNamedDeclaration') {
      const specifier = node.source && request(node);
      for (const local of boundBy(node.declaration)) exports.set(local, local);
      for (const { exported, local } of node.specifiers) {
        if (specifier) reexports.set(nameOf(exported), { specifier, name: nameOf(local) });
        else exports.set(nameOf(exported), nameOf(local));
      }
      replace(node.start, node.declaration?.start ?? node.end);
    } else if (node.type === 'ExportDefaultDeclaration') exportDefault(node);
  }

  const imported = new Map(found.imports.map((entry) => [entry.local, entry]));
  for (const [name, local] of exports) {
    if (!imported.has(local)) continue;
    reexports.set(name, imported.get(local)!);
    exports.delete(name);
  }

  // Importers hold copies, so each change to an exported name is passed on. A shadowed name only costs a call.
  const locals = new Set(exports.values());
  const exportedIn = (node: acorn.AnyNode | null | undefined) =>
    boundBy(node).filter((name) => locals.has(name));
  const listed = (names: string[]) => names.map((name) => `,"${name}"`).join('');
  walk(program, (node, inFunction) => {
    rewriteShared(text, node, trackAwait);
    if (node.type === 'MetaProperty' && node.meta.name === 'import')
      text.update(node.start, node.end, '__m.meta');
    const awaits =
      node.type === 'AwaitExpression' ||
      (node.type === 'ForOfStatement' && node.await) ||
      (node.type === 'VariableDeclaration' && node.kind === 'await using');
    if (awaits && !inFunction) found.isAsync = true;
    if (node.type === 'AssignmentExpression' || node.type === 'UpdateExpression') {
      const names = exportedIn(node);
      if (names.length) wrap(text, node, ' __m.changed(', `${listed(names)})`);
    }
  });
  for (const node of program.body) {
    const declaration = 'declaration' in node ? node.declaration : node;
    const declares = declaration?.type.endsWith('Declaration') && boundBy(declaration).length > 0;
    const names = declares ? exportedIn(declaration) : [];
    if (declaration?.type === 'FunctionDeclaration') found.hoisted.push(...names);
    else if (names.length) text.appendLeft(node.end, `;__m.changed(0${listed(names)});`);
    else if (node.type === 'ExportDefaultDeclaration')
      text.appendLeft(node.declaration.end, `}.default;__m.changed(0,"${DEFAULT_LOCAL}");`);
  }

  const variables = found.imports.map(({ local }) => `var ${local};`).join('');
  const getters = [...locals].map((local) => `["${local}",()=>${local}]`);
  const setters = found.imports.map(({ local }) => `__v=>{${local}=__v}`);
  const code = `(${found.isAsync ? 'async ' : ''}function*(__m,__import){"use strict";yield __link();${text.toString()}
;${variables}function __link(){__m.link([${getters.join()}],[${setters.join()}])}})`;
  return { ...found, code, exports: [...exports], reexports: [...reexports] };
}
