import { join } from 'pathe';
import type { TestSetUp } from '../../../../../symbols/test-set-up.ts';
import { TEST_HOOKS } from '../../../../../symbols/tests/hooks.ts';
import { WORKSPACE_FOLDER } from '../../../job.ts';
import { OUR_IMPORTER } from '../../bundler/resolve.ts';
import { unsupported, withoutGaps } from '../../gaps.ts';
import { bundling } from '../../modules/bundling.ts';
import { isEsModule, Module } from '../../modules/commonjs.ts';
import { importPath } from '../../modules/esm.ts';
import { resolver } from '../../modules/resolve.ts';
import { hide, type AnyFunction } from '../../plumbing.ts';
import { matchersIn, openPageForJest } from '../dom.ts';
import { attempt, isOwnFile, majorOfPackageAt, setUpFileAt, sourcePathOf } from '../workspace.ts';
import { jestObjects, type Environment } from './jest-object.ts';
import { createModules, createRunnerModules, namespaceOf } from './modules.ts';
import { createReport } from './report.ts';

// jest-circus runs the tests, with Jest's own `expect`, mocks and timers. We stand in for jest-runtime,
// which needs a second realm, a crawl of the disk and Babel.

type Require = <T>(specifier: string, from: string) => T;
type Maker = new (options: object) => Record<string, AnyFunction>;
type Expect = { extend(matchers: object): void; getState(): { snapshotState: { save(): object } } };

/** Follows a chain of dependencies, which a package manager need not have put at the top. */
const through = (from: string, ...names: string[]) =>
  attempt(() => names.reduce((parent, name) => resolver.resolve(name, parent, 'require'), from));

function findCircus(entry: string) {
  const path =
    through(entry, 'jest', '@jest/core', 'jest-config', 'jest-circus/runner') ??
    through(OUR_IMPORTER, 'jest-circus/runner');
  if (!path) throw unsupported('a version of Jest without jest-circus');
  return path;
}

/** What Jest's main process would work out: the defaults of that version, under the project's options. */
function jestConfig({ root, options, setUpFiles }: TestSetUp, major: number) {
  return {
    injectGlobals: true,
    snapshotSerializers: [],
    testMatch: [],
    snapshotFormat: major >= 29 ? { escapeString: false, printBasicPrototype: false } : {},
    ...options,
    fakeTimers: { legacyFakeTimers: options.timers === 'legacy', ...options.fakeTimers },
    rootDir: join(WORKSPACE_FOLDER, root),
    setupFilesAfterEnv: setUpFiles.late.map((name) => setUpFileAt(bundling.by!.resolve, name, 'require')),
  };
}

function createEnvironment(require: Require, circus: string, config: object): Environment {
  const from = through(circus, '@jest/environment')!;
  const moduleMocker = new (require<{ ModuleMocker: Maker }>('jest-mock', from).ModuleMocker)(globalThis);
  const { LegacyFakeTimers, ModernFakeTimers } = require<Record<string, Maker>>('@jest/fake-timers', from);
  const timerConfig = {
    idToRef: (id: number) => ({
      id,
      ref() {
        return this;
      },
      unref() {
        return this;
      },
    }),
    refToId: (timer?: { id?: number }) => timer?.id,
  };
  return {
    moduleMocker,
    fakeTimers: new LegacyFakeTimers!({ config, global: globalThis, moduleMocker, timerConfig }),
    fakeTimersModern: new ModernFakeTimers!({ config, global: globalThis }),
  };
}

/** Jest's own code reaches these through symbols, so that it is safe from a test's fakes. */
function keepNatives() {
  const { existsSync, readFileSync, writeFileSync } = process.getBuiltinModule('fs');
  const natives = { promise: Promise, now: Date.now.bind(Date) };
  const ofFiles = { 'exists-file': existsSync, 'read-file': readFileSync, 'write-file': writeFileSync };
  for (const [name, value] of Object.entries({ ...natives, ...ofFiles }))
    hide(globalThis, Symbol.for(`jest-native-${name}`), value);
  hide(globalThis, 'jest-symbol-do-not-touch', Symbol);
}

/** Each file has a `jest` of its own. A global that looks at its caller gives the same. */
function offerJestGlobal(jestFor: (path: string) => object, entry: string) {
  const callerOf = (stack = '') => /(\/workspace\/[^():\n]+):\d+:\d+/.exec(stack)?.[1];
  Object.defineProperty(globalThis, 'jest', {
    configurable: true,
    get() {
      const caller = decodeURI(callerOf(new Error().stack) ?? entry);
      return jestFor(isOwnFile(caller) ? caller : entry);
    },
    set: (value) => hide(globalThis, 'jest', value),
  });
}

export async function runJest(entry: string, setUp: TestSetUp, onReady: () => void) {
  process.env.JEST_WORKER_ID = '1';
  keepNatives();
  const circus = findCircus(entry);
  const major = majorOfPackageAt(circus);
  const config = jestConfig(setUp, major);
  const runnerModules = createRunnerModules();
  const { require } = runnerModules;
  openPageForJest(setUp, (name) => require(name, through(entry, 'jest-environment-jsdom') ?? entry));
  Object.assign(globalThis, setUp.options.globals);

  const environment = createEnvironment(require, circus, config);
  const { moduleMocker: mocker } = environment;
  let globals: { expect?: Expect } = {};
  const modules = createModules(setUp, {
    runnerModules,
    automock: (actual) => mocker.generateFromMetadata!(mocker.getMetadata!(actual) ?? { type: 'undefined' }),
    globalsFor: (path) => ({ ...globals, jest: jestFor(path) }),
  });
  const makeJest = jestObjects(environment, modules, major, config.fakeTimers);
  const made = new Map<string, object>();
  const jestFor = (path: string): object => made.get(path) ?? made.set(path, makeJest(path)).get(path)!;
  offerJestGlobal(jestFor, entry);
  hide(globalThis, TEST_HOOKS, { namespaceOf });

  const testPath = sourcePathOf(entry);
  const fileOf = (path: string) => (path === testPath ? entry : path);
  function loading(path: string) {
    // A new snapshot passes, and is kept nowhere.
    if (path === testPath) globals.expect!.getState().snapshotState.save = () => ({});
    return fileOf(path);
  }
  const runtime = {
    requireInternalModule: (path: string) => withoutGaps(() => require(path, circus)),
    requireModule: (path: string) => Module._load(loading(path)),
    unstable_shouldLoadAsEsm: (path: string) => isEsModule(fileOf(path)),
    unstable_importModule: (path: string) => importPath(loading(path)),
    setGlobalsForRuntime(given: typeof globals) {
      globals = given;
      if (setUp.matchers) given.expect!.extend(matchersIn(require(setUp.matchers, entry)));
    },
    resetModules: modules.reset,
    clearAllMocks: () => mocker.clearAllMocks!(),
    resetAllMocks: () => mocker.resetAllMocks!(),
    restoreAllMocks: () => mocker.restoreAllMocks!(),
    enterTestCode() {},
    leaveTestCode() {},
  };
  const adapter = require<AnyFunction & { default?: AnyFunction }>(circus, entry);
  onReady();
  for (const name of setUp.setUpFiles.early)
    await importPath(setUpFileAt(bundling.by!.resolve, name, 'require'));

  const { handleTestEvent, outcome } = createReport();
  const globalConfig = {
    testTimeout: config.testTimeout,
    maxConcurrency: 5,
    updateSnapshot: 'new',
    noStackTrace: true,
  };
  await (adapter.default ?? adapter)(
    globalConfig,
    config,
    { ...environment, global: globalThis, handleTestEvent },
    runtime,
    testPath,
  );
  if (outcome.strayErrors.length) throw outcome.strayErrors[0];
  return !outcome.hasFailed;
}
