import { nodeError } from '../errors.ts';
import { viaPromise } from '../event-loop.ts';
import { esLoader } from './es-loader.ts';
import {
  createNamespace,
  loadGraph,
  locate,
  missingExport,
  namespaceObject,
  registry,
  type Loaded,
} from './graph.ts';
import { whileLoading } from './loading-time.ts';
import { packageAt } from './resolve.ts';

const neededBy = ({ needs }: Loaded) => [...needs!.values()].flatMap((modules) => [...modules]);

/** A bundler gives `undefined` for a name that CommonJS lacks. In the user's own code that is told at once. */
function runChecked(module: Loaded) {
  const lacking =
    !packageAt(module.path) &&
    module.imports.find(
      ({ specifier, name }) => module.dependencies.get(specifier)!.open?.has(name) === false,
    );
  if (lacking) throw missingExport(module, lacking);
  return module.run();
}

function evaluateAll(modules: Loaded[]) {
  const waits: Promise<void>[] = [];
  // Not with `map`, which would show in the program's stack traces.
  for (const module of modules) {
    const wait = evaluate(module);
    if (wait) waits.push(wait);
  }
  return waits.length ? Promise.all(waits) : undefined;
}

/** Gives a promise only if the module, or one that it imports, awaits at its top level. */
function evaluate(module: Loaded): Promise<void> | undefined {
  if (module.failure) throw module.failure.error;
  if (module.started) return module.pending;
  module.started = true;
  return module.path.includes('/node_modules/') ? whileLoading(() => start(module)) : start(module);
}

function start(module: Loaded): Promise<void> | undefined {
  try {
    const waiting = evaluateAll(neededBy(module));
    const done = waiting ? waiting.then(() => runChecked(module)) : runChecked(module);
    if (done instanceof Promise) module.pending = done.then(() => (module.pending = undefined));
    return module.pending;
  } catch (error) {
    module.failure = { error };
    throw error;
  }
}

export const runMain = (path: string) => evaluateAll(loadGraph(path, true).whole);

/** The namespace of the module at `path`, once it has run. */
export async function importPath(path: string) {
  // Node reads a new file from disk, which takes it a turn of the loop.
  await (registry.has(path) || path.startsWith('node:') ? undefined : viaPromise(() => {}));
  const { root, whole } = loadGraph(path);
  await (whole.length > 1 ? evaluateAll(whole) : evaluate(root));
  return namespaceObject(root);
}

export function importModule(specifier: unknown, parent: string, options?: ImportCallOptions) {
  try {
    return importPath(locate({ specifier: String(specifier), type: options?.with?.type }, parent));
  } catch (error) {
    return Promise.reject(error);
  }
}

function awaitsAtTopLevel(module: Loaded, seen = new Set<Loaded>()): boolean {
  if (seen.has(module)) return false;
  seen.add(module);
  return module.isAsync || neededBy(module).some((next) => awaitsAtTopLevel(next, seen));
}

function requireModule(path: string) {
  const { root, whole } = loadGraph(path);
  if (awaitsAtTopLevel(root))
    throw nodeError(
      'ERR_REQUIRE_ASYNC_MODULE',
      'require() cannot be used on an ESM graph with top-level await. Use import() instead.',
    );
  void evaluateAll(whole);
  const namespace = namespaceObject(root);
  if ('module.exports' in namespace) return namespace['module.exports'];
  return 'default' in namespace && !('__esModule' in namespace)
    ? createNamespace(root, { __esModule: true })
    : namespace;
}

Object.assign(esLoader, { importModule, requireModule });
