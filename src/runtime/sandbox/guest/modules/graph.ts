import type { Origin, Request } from '../../transforms/transform.ts';
import { nodeError } from '../errors.ts';
import { suspectGap, unsupported } from '../gaps.ts';
import { bundling } from './bundling.ts';
import { whileLoading } from './loading-time.ts';
import { Binding, createRecord, type ModuleRecord } from './records.ts';
import { fileUrl, packageAt, resolve, resolver } from './resolve.ts';

// Reads ES modules and links their imports to the exports that they name. esm.ts then runs them.

export interface Loaded extends ModuleRecord {
  /** By specifier. A lazy module has only those that were looked into. */
  dependencies: Map<string, Loaded>;
  /** By specifier, what must run first: the module that it names, and those reached through a lazy one. */
  needs?: Map<string, Set<Loaded>>;
  started?: boolean;
  pending?: Promise<void>;
  failure?: { error: unknown };
  namespace?: Binding;
}

export const registry = new Map<string, Loaded>();
export const namespaces = new WeakSet<object>();

export function locate({ specifier, type }: Request, parent: string) {
  if (specifier.startsWith('data:')) throw unsupported('importing a data: URL');
  const path = resolve(specifier, parent, 'import');
  if (!bundling.by && type !== 'json' && !path.startsWith('node:') && resolver.formatOf(path) === 'json') {
    const message = `Module "${fileUrl(path)}" needs an import attribute of "type: json"`;
    throw nodeError('ERR_IMPORT_ATTRIBUTE_MISSING', message, TypeError);
  }
  return path;
}

function recordAt(path: string, main = false) {
  if (!registry.has(path)) registry.set(path, { ...createRecord(path, main), dependencies: new Map() });
  return registry.get(path)!;
}

function dependencyOf(module: Loaded, specifier: string, find = () => locate({ specifier }, module.path)) {
  if (!module.dependencies.has(specifier)) module.dependencies.set(specifier, recordAt(find()));
  return module.dependencies.get(specifier)!;
}

/** A module, with all that its namespace shows. */
function wholeOf(module: Loaded, found = new Set<Loaded>()) {
  if (found.has(module)) return found;
  found.add(module);
  const passedOn = module.isLazy ? module.requests.map(({ specifier }) => specifier) : module.stars;
  for (const specifier of bundling.by ? passedOn : []) wholeOf(dependencyOf(module, specifier), found);
  return found;
}

interface Found {
  binding: Binding;
  /** The modules that it was reached through. */
  via: Loaded[];
}

function findExport(module: Loaded, name: string, seen = new Set<string>()): Found | undefined {
  if (module.open) return { binding: module.open.bindingOf(name), via: [module] };
  if (name === '*') return { binding: namespaceOf(module), via: [...wholeOf(module)] };
  if (module.bindings.has(name)) return { binding: module.bindings.get(name)!, via: [module] };
  const key = `${module.path}#${name}`;
  if (seen.has(key)) return undefined;
  seen.add(key);
  const through = (found?: Found) => found && { ...found, via: [...found.via, module] };
  const from = module.reexports.get(name);
  if (from) return through(findExport(dependencyOf(module, from.specifier), from.name, seen));
  // A module that answers to any name is asked last.
  let guess: Found | undefined;
  for (const star of name === 'default' ? [] : module.stars) {
    const found = findExport(dependencyOf(module, star), name, seen);
    const { open } = found?.via[0] ?? {};
    if (found && (!open || module.stars.length === 1 || [...open.names()].includes(name)))
      return through(found);
    guess ??= found;
  }
  return through(guess);
}

function exportedNames(module: Loaded, seen = new Set<Loaded>()): string[] {
  if (seen.has(module)) return [];
  seen.add(module);
  const starred = module.stars.flatMap((star) => exportedNames(dependencyOf(module, star), seen));
  return [
    ...(module.open?.names() ?? module.bindings.keys()),
    ...module.reexports.keys(),
    ...starred.filter((name) => name !== 'default'),
  ];
}

export function createNamespace(module: Loaded, extra: object = {}) {
  const namespace = Object.assign(Object.create(null), extra) as Record<string, unknown>;
  Object.defineProperty(namespace, Symbol.toStringTag, { value: 'Module' });
  for (const name of new Set(exportedNames(module).sort())) {
    namespace[name] = undefined;
    findExport(module, name)?.binding.follow((value) => Reflect.set(namespace, name, value));
  }
  const offered = bundling.by ? openToSpies(module, namespace) : Object.seal(namespace);
  namespaces.add(offered);
  return offered;
}

/** A test runner lets a test put a spy on an export, which the module's other importers then get too. */
const openToSpies = (module: Loaded, namespace: Record<string, unknown>) =>
  new Proxy(namespace, {
    defineProperty(target, name, descriptor) {
      // Importers hold copies, which cannot follow a getter.
      if (descriptor.get) suspectGap("a spy on the getter of a module's export");
      const isDefined = Reflect.defineProperty(target, name, descriptor);
      if ('value' in descriptor) findExport(module, String(name))?.binding.set(descriptor.value);
      return isDefined;
    },
  });

function namespaceOf(module: Loaded) {
  if (module.open) return module.open.bindingOf('*');
  if (!module.namespace) (module.namespace = new Binding()).set(createNamespace(module));
  return module.namespace;
}

export function namespaceObject(module: Loaded) {
  let namespace!: Record<string, unknown>;
  namespaceOf(module).follow((value) => (namespace = value as typeof namespace));
  return namespace;
}

export function missingExport(module: Loaded, { specifier, name }: Origin) {
  const error = new SyntaxError(
    module.dependencies.get(specifier)!.isCommonJs
      ? `Named export '${name}' not found. The requested module '${specifier}' is a CommonJS module, which may not support all module.exports as named exports.`
      : `The requested module '${specifier}' does not provide an export named '${name}'`,
  );
  error.stack = `SyntaxError: ${error.message}\n    at ${fileUrl(module.path)}`;
  return error;
}

function link(module: Loaded, want: (needed: Loaded) => void) {
  // Bundlers keep Node's meaning of a default import for a package that says that it is written for Node.
  const isForNode = bundling.by && packageAt(module.path) && resolver.formatOf(module.path) === 'module';
  function required(origin: Origin) {
    const from = dependencyOf(module, origin.specifier);
    const isWhole = isForNode && origin.name === 'default' && from.open && !bundling.by!.valueOf(from.path);
    const found = findExport(from, isWhole ? 'module.exports' : origin.name);
    if (!found) throw missingExport(module, origin);
    for (const needed of bundling.by ? found.via : []) {
      module.needs!.get(origin.specifier)!.add(needed);
      want(needed);
    }
    return found.binding;
  }
  // A file is compiled alone, so a type that it passes on without saying `type` looks like a value.
  const mayBeType = ({ specifier, name }: Origin) =>
    bundling.by && !packageAt(module.path) && !findExport(dependencyOf(module, specifier), name);
  for (const origin of module.reexports.values()) if (!mayBeType(origin)) required(origin);
  for (const entry of module.imports) required(entry).follow(entry.set);
}

/** Reads and links a module with all that it needs. After a failure none of the new ones is kept. */
function readGraph(path: string, main: boolean) {
  const fresh: Loaded[] = [];
  function want(module: Loaded) {
    if (module.needs) return;
    module.needs = new Map();
    fresh.push(module);
  }
  // The files of one folder mostly import the same few others.
  const located = new Map<string, string>();
  function locateOnce(request: Request, parent: string) {
    const key = `${parent.slice(0, parent.lastIndexOf('/'))}\0${request.specifier}\0${request.type}`;
    if (!located.has(key)) located.set(key, locate(request, parent));
    return located.get(key)!;
  }
  function read(module: Loaded) {
    for (const request of module.requests.filter(({ isBare }) => isBare || !module.isLazy)) {
      const dependency = dependencyOf(module, request.specifier, () => locateOnce(request, module.path));
      module.needs!.set(request.specifier, new Set([dependency]));
      want(dependency);
    }
  }
  try {
    const root = recordAt(path, main);
    const whole = [...wholeOf(root)];
    whole.forEach(want);
    // Linking may find more modules to read, behind a lazy one.
    for (let linked = 0; linked < fresh.length;) {
      for (let at = linked; at < fresh.length; at++) read(fresh[at]!);
      const round = fresh.slice(linked);
      linked = fresh.length;
      for (const module of round.toReversed()) if (!module.isLazy) link(module, want);
    }
    return { root, whole };
  } catch (error) {
    for (const module of fresh) registry.delete(module.path);
    throw error;
  }
}

export const loadGraph = (path: string, main = false) =>
  registry.get(path)?.needs ? readGraph(path, main) : whileLoading(() => readGraph(path, main));
