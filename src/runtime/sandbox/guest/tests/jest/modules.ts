import { join } from 'pathe';
import { isBuiltin } from '../../../../../packages/node/builtin-names.ts';
import type { TestSetUp } from '../../../../../symbols/test-set-up.ts';
import { WORKSPACE_FOLDER } from '../../../job.ts';
import { bundling } from '../../modules/bundling.ts';
import { Module } from '../../modules/commonjs.ts';
import { registry } from '../../modules/graph.ts';
import { attempt, isOwnFile, manualMockOf, nameOfAbsent } from '../workspace.ts';

const emptyCache = () => Object.create(null) as typeof Module._cache;
const load = Module._load;

/** Before Jest 30, snapshots load these at once, to write into test files. That is most of Jest's start, and never done here. */
const WRITES_SNAPSHOTS =
  /(^|\/node_modules\/)@(babel\/(core|traverse|types|generator|template)|jest\/transform)(\/|$)/;

/** Jest keeps its own modules apart, so that no mock and no reset reaches them. */
export function createRunnerModules() {
  const cache = emptyCache();
  function require(specifier: string, parent: Module) {
    if (parent.filename.includes('/jest-snapshot/') && WRITES_SNAPSHOTS.test(specifier))
      return { default: {} };
    const outer = Module._cache;
    Module._cache = cache;
    try {
      return load(specifier, parent);
    } finally {
      Module._cache = outer;
    }
  }
  const owns = (parent?: Module) => parent !== undefined && cache[parent.filename] === parent;
  Module._load = (specifier, parent, isMain) =>
    owns(parent) ? require(specifier, parent!) : load(specifier, parent, isMain);
  return { owns, require: <T>(specifier: string, from: string) => require(specifier, new Module(from)) as T };
}

/** The resolver of the project's files, under its `moduleNameMapper`. */
function withMapper({ root, options: { moduleNameMapper = {} } }: TestSetUp) {
  const { resolve } = bundling.by!;
  const rules = Object.entries(moduleNameMapper).map(([pattern, places]) => ({
    pattern: new RegExp(pattern),
    places,
  }));
  const inRoot = `${join(WORKSPACE_FOLDER, root)}/index.js`;
  return ((specifier, parent, mode) => {
    const rule = isOwnFile(parent) ? rules.find(({ pattern }) => pattern.test(specifier)) : undefined;
    const mapped = rule?.places.map((place) => {
      const name = place.replace(/\$(\d)/g, (_group, at) => rule.pattern.exec(specifier)![at] ?? '');
      return attempt(() =>
        resolve(name.replace('<rootDir>', '.'), name.startsWith('<') ? inRoot : parent, mode),
      );
    });
    // What a rule names may not be shown, such as a stub for style sheets.
    return mapped?.find(Boolean) ?? resolve(specifier, parent, mode);
  }) satisfies typeof resolve;
}

interface Parts {
  runnerModules: ReturnType<typeof createRunnerModules>;
  automock(actual: unknown): unknown;
  /** What `@jest/globals` gives to the file at `path`. */
  globalsFor(path: string): object;
}

/** Jest's registry of modules and their mocks, laid over the sandbox's loader. */
export function createModules(setUp: TestSetUp, { runnerModules, automock, globalsFor }: Parts) {
  const { valueOf } = bundling.by!;
  const resolve = withMapper(setUp);
  const isMocked = new Map<string, boolean>();
  const factories = new Map<string, () => unknown>();
  /** By the id that `import` knows them by. */
  const importable = new Map<string, { load(): unknown; isAsync?: boolean }>();
  const moduleMocks = new Map<string, string>();
  const generating: ((path: string, mock: unknown) => unknown)[] = [];
  let mocks = new Map<string, unknown>();
  let mocksAll = false;

  const keyOf = (specifier: string, from: string) =>
    isBuiltin(specifier)
      ? specifier.replace(/^(node:)?/, 'node:')
      : (attempt(() => resolve(specifier, from, 'require')) ?? nameOfAbsent(specifier, from));
  const manualOf = (specifier: string, key: string) => manualMockOf(resolve, specifier, key, setUp.root);
  const requireActual = (specifier: string, from: string) => load(specifier, new Module(from));

  function shouldMock(specifier: string, from: string, key: string) {
    if (isMocked.has(key)) return isMocked.get(key) && from !== manualOf(specifier, key);
    if (!isOwnFile(from) || isBuiltin(specifier)) return false;
    // A package's file in `__mocks__` is used unasked.
    const manual = !isOwnFile(key) && manualOf(specifier, key);
    return manual ? manual !== from : mocksAll;
  }

  function createMock(specifier: string, from: string) {
    const key = keyOf(specifier, from);
    // What the real module requires of itself, while it is being read, is real.
    const wasMocked = isMocked.get(key);
    isMocked.set(key, false);
    try {
      return generating.reduce((mock, change) => change(key, mock), automock(requireActual(specifier, from)));
    } finally {
      if (wasMocked === undefined) isMocked.delete(key);
      else isMocked.set(key, wasMocked);
    }
  }

  function requireMock(specifier: string, from: string) {
    const key = keyOf(specifier, from);
    if (!mocks.has(key)) {
      const manual = manualOf(specifier, key);
      const make =
        factories.get(key) ?? (() => (manual ? requireActual(manual, from) : createMock(specifier, from)));
      mocks.set(key, make());
    }
    return mocks.get(key);
  }

  const loadAsBefore = Module._load;
  Module._load = (specifier, parent, isMain) => {
    if (!parent || runnerModules.owns(parent) || typeof specifier !== 'string')
      return loadAsBefore(specifier, parent, isMain);
    const from = parent.filename;
    if (specifier === '@jest/globals') return globalsFor(from);
    const mayBeMocked = isMocked.size > 0 || isOwnFile(from);
    return mayBeMocked && shouldMock(specifier, from, keyOf(specifier, from))
      ? requireMock(specifier, from)
      : load(specifier, parent, isMain);
  };

  function offer(load: () => unknown, isAsync = false) {
    const id = `/mock:${importable.size}`;
    importable.set(id, { load, isAsync });
    return id;
  }
  bundling.by!.valueOf = (path) => importable.get(path) ?? valueOf(path);
  bundling.by!.resolve = (specifier, parent, mode) => {
    if (mode === 'require') return resolve(specifier, parent, mode);
    if (specifier === '@jest/globals') return offer(() => globalsFor(parent));
    if (!isMocked.size && !moduleMocks.size) return resolve(specifier, parent, mode);
    const key = keyOf(specifier, parent);
    if (moduleMocks.has(key)) return moduleMocks.get(key)!;
    // A project that compiles its ES modules to CommonJS has its mocks in them too.
    return isMocked.get(key) ? offer(() => requireMock(specifier, parent)) : resolve(specifier, parent, mode);
  };

  function reset() {
    mocks = new Map();
    Module._cache = emptyCache();
    registry.clear();
  }

  /** Starts an empty registry, and gives what puts the present one back. */
  function isolate() {
    const [outerMocks, cache, modules] = [mocks, Module._cache, [...registry]];
    reset();
    return () => {
      [mocks, Module._cache] = [outerMocks, cache];
      registry.clear();
      for (const [path, module] of modules) registry.set(path, module);
    };
  }

  return {
    ...{ requireActual, requireMock, createMock, reset, isolate },
    mock(specifier: string, from: string, factory?: () => unknown) {
      const key = keyOf(specifier, from);
      isMocked.set(key, true);
      if (factory) factories.set(key, factory);
    },
    unmock: (specifier: string, from: string) => void isMocked.set(keyOf(specifier, from), false),
    mockModule(specifier: string, from: string, factory: () => object) {
      const id = offer(async () => ({ __esModule: true, ...(await factory()) }), true);
      moduleMocks.set(keyOf(specifier, from), id);
    },
    unmockModule: (specifier: string, from: string) => void moduleMocks.delete(keyOf(specifier, from)),
    mockAll: (isOn: boolean) => void (mocksAll = isOn),
    onGenerate: (change: (typeof generating)[number]) => void generating.push(change),
  };
}
export type Modules = ReturnType<typeof createModules>;

/** `import * as` of a module, through which a spy reaches the module itself. */
export function namespaceOf(module: Record<string | symbol, unknown> | undefined) {
  if (module?.__esModule) return module;
  return new Proxy(Object(module) as object, {
    get: (target, name) => (name === 'default' && !(name in target) ? module : Reflect.get(target, name)),
  });
}
