import { WORKSPACE_FOLDER } from '../../../job.ts';
import { nodeError } from '../../errors.ts';
import { suspectGap } from '../../gaps.ts';
import { Module } from '../../modules/commonjs.ts';
import { registry } from '../../modules/graph.ts';
import { Binding } from '../../modules/records.ts';
import { resolve } from '../../modules/resolve.ts';

interface Options {
  exports?: Record<string, unknown>;
  namedExports?: Record<string, unknown>;
  defaultExport?: unknown;
}

const mocked = new Set<string>();

function callerPath() {
  const [, path] = new RegExp(`(${WORKSPACE_FOLDER}/[^():\\n]+):\\d`).exec(new Error().stack!) ?? [];
  return path ? decodeURI(path) : process.argv[1]!;
}

/** `mock.module`, as under `--experimental-test-module-mocks`. Modules that are already loaded keep the real one. */
export function mockModule(specifier: string | URL, options: Options = {}) {
  const path = resolve(String(specifier), callerPath(), 'import');
  if (mocked.has(path))
    throw nodeError(
      'ERR_INVALID_STATE',
      `Invalid state: Cannot mock '${specifier}'. The module is already mocked.`,
    );
  if (path.startsWith('node:')) suspectGap('a mock of a built-in module that is loaded with require');
  const { default: whole = options.defaultExport, ...named } = {
    ...options.namedExports,
    ...options.exports,
  };
  const forRequire = whole === undefined ? named : Object.assign(whole as object, named);
  const bindings = new Map<string, Binding>();
  for (const [name, value] of Object.entries({ ...named, default: forRequire }))
    bindings.set(name, new Binding()).get(name)!.set(value);

  const [record, required] = [registry.get(path), Module._cache[path]];
  mocked.add(path);
  registry.set(path, {
    ...{ path, bindings, isAsync: false, requests: [], imports: [], stars: [] },
    reexports: new Map(),
    dependencies: new Map(),
    run() {},
  });
  Module._cache[path] = Object.assign(new Module(path), { exports: forRequire, loaded: true });
  let isRestored = false;
  return {
    restore() {
      if (isRestored) return;
      isRestored = mocked.delete(path);
      if (record) registry.set(path, record);
      else registry.delete(path);
      if (required) Module._cache[path] = required;
      else delete Module._cache[path];
    },
  };
}
