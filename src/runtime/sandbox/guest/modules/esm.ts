import type { Request } from '../../transforms/transform.ts';
import { nodeError } from '../errors.ts';
import { viaPromise } from '../event-loop.ts';
import { unsupported } from '../gaps.ts';
import { Binding, createRecord, type ModuleRecord } from './records.ts';
import { fileUrl, resolve, resolver } from './resolve.ts';

interface Loaded extends ModuleRecord {
  dependencies: Map<string, Loaded>;
  started?: boolean;
  pending?: Promise<void>;
  failure?: { error: unknown };
  namespace?: Binding;
}

const registry = new Map<string, Loaded>();
export const namespaces = new WeakSet<object>();

function locate({ specifier, type }: Request, parent: string) {
  if (specifier.startsWith('data:')) throw unsupported('importing a data: URL');
  const path = resolve(specifier, parent, 'import');
  if (type !== 'json' && !path.startsWith('node:') && resolver.formatOf(path) === 'json') {
    const message = `Module "${fileUrl(path)}" needs an import attribute of "type: json"`;
    throw nodeError('ERR_IMPORT_ATTRIBUTE_MISSING', message, TypeError);
  }
  return path;
}

/** Reads and links a module with all that it imports. After a failure none of the new ones is kept. */
function loadGraph(path: string, main = false) {
  const fresh: Loaded[] = [];
  function load(file: string, isMain = false) {
    if (!registry.has(file)) {
      registry.set(file, { ...createRecord(file, isMain), dependencies: new Map() });
      fresh.push(registry.get(file)!);
    }
    return registry.get(file)!;
  }
  // The files of one folder mostly import the same few others.
  const located = new Map<string, string>();
  function locateOnce(request: Request, parent: string) {
    const key = `${parent.slice(0, parent.lastIndexOf('/'))}\0${request.specifier}\0${request.type}`;
    if (!located.has(key)) located.set(key, locate(request, parent));
    return located.get(key)!;
  }
  try {
    const root = load(path, main);
    for (const module of fresh)
      for (const request of module.requests)
        module.dependencies.set(request.specifier, load(locateOnce(request, module.path)));
    fresh.toReversed().forEach(link);
    return root;
  } catch (error) {
    for (const module of fresh) registry.delete(module.path);
    throw error;
  }
}

function findExport(module: Loaded, name: string, seen = new Set<string>()): Binding | undefined {
  if (name === '*') return namespaceOf(module);
  if (module.bindings.has(name)) return module.bindings.get(name);
  const key = `${module.path}#${name}`;
  if (seen.has(key)) return undefined;
  seen.add(key);
  const from = module.reexports.get(name);
  if (from) return findExport(module.dependencies.get(from.specifier)!, from.name, seen);
  for (const star of name === 'default' ? [] : module.stars) {
    const found = findExport(module.dependencies.get(star)!, name, seen);
    if (found) return found;
  }
}

function exportedNames(module: Loaded, seen = new Set<Loaded>()): string[] {
  if (seen.has(module)) return [];
  seen.add(module);
  const starred = module.stars.flatMap((star) => exportedNames(module.dependencies.get(star)!, seen));
  return [
    ...module.bindings.keys(),
    ...module.reexports.keys(),
    ...starred.filter((name) => name !== 'default'),
  ];
}

function createNamespace(module: Loaded, extra: object = {}) {
  const namespace = Object.assign(Object.create(null), extra) as Record<string, unknown>;
  Object.defineProperty(namespace, Symbol.toStringTag, { value: 'Module' });
  for (const name of new Set(exportedNames(module).sort())) {
    namespace[name] = undefined;
    findExport(module, name)?.follow((value) => Reflect.set(namespace, name, value));
  }
  namespaces.add(namespace);
  return Object.seal(namespace);
}

function namespaceOf(module: Loaded) {
  if (!module.namespace) (module.namespace = new Binding()).set(createNamespace(module));
  return module.namespace;
}

function namespaceObject(module: Loaded) {
  let namespace!: Record<string, unknown>;
  namespaceOf(module).follow((value) => (namespace = value as typeof namespace));
  return namespace;
}

function link(module: Loaded) {
  const required = ({ specifier, name }: { specifier: string; name: string }) => {
    const from = module.dependencies.get(specifier)!;
    const binding = findExport(from, name);
    if (binding) return binding;
    const error = new SyntaxError(
      from.isCommonJs
        ? `Named export '${name}' not found. The requested module '${specifier}' is a CommonJS module, which may not support all module.exports as named exports.`
        : `The requested module '${specifier}' does not provide an export named '${name}'`,
    );
    error.stack = `SyntaxError: ${error.message}\n    at ${fileUrl(module.path)}`;
    throw error;
  };
  module.reexports.forEach(required);
  for (const entry of module.imports) required(entry).follow(entry.set);
}

/** Gives a promise only if the module, or one that it imports, awaits at its top level. */
function evaluate(module: Loaded): Promise<void> | undefined {
  if (module.failure) throw module.failure.error;
  if (module.started) return module.pending;
  module.started = true;
  try {
    const waits = [...module.dependencies.values()].map(evaluate).filter((wait) => wait !== undefined);
    const done = waits.length ? Promise.all(waits).then(module.run) : module.run();
    if (done instanceof Promise) module.pending = done.then(() => (module.pending = undefined));
    return module.pending;
  } catch (error) {
    module.failure = { error };
    throw error;
  }
}

export const runMain = (path: string) => evaluate(loadGraph(path, true));

export async function importModule(specifier: unknown, parent: string, options?: ImportCallOptions) {
  const path = locate({ specifier: String(specifier), type: options?.with?.type }, parent);
  // Node reads a new file from disk, which takes it a turn of the loop.
  await (registry.has(path) || path.startsWith('node:') ? undefined : viaPromise(() => {}));
  const module = loadGraph(path);
  await evaluate(module);
  return namespaceObject(module);
}

function awaitsAtTopLevel(module: Loaded, seen = new Set<Loaded>()): boolean {
  if (seen.has(module)) return false;
  seen.add(module);
  return module.isAsync || [...module.dependencies.values()].some((next) => awaitsAtTopLevel(next, seen));
}

export function requireModule(path: string) {
  const module = loadGraph(path);
  if (awaitsAtTopLevel(module))
    throw nodeError(
      'ERR_REQUIRE_ASYNC_MODULE',
      'require() cannot be used on an ESM graph with top-level await. Use import() instead.',
    );
  void evaluate(module);
  const namespace = namespaceObject(module);
  if ('module.exports' in namespace) return namespace['module.exports'];
  return 'default' in namespace && !('__esModule' in namespace)
    ? createNamespace(module, { __esModule: true })
    : namespace;
}
