import type { TestSetUp } from '../../../../../symbols/test-set-up.ts';
import { viaPromise } from '../../event-loop.ts';
import { unsupported } from '../../gaps.ts';
import { lifetime } from '../../lifetime.ts';
import { bundling } from '../../modules/bundling.ts';
import { importPath } from '../../modules/esm.ts';
import { hide, type AnyFunction } from '../../plumbing.ts';
import { bundledPage, keepJsdomInThisRealm, matchersIn } from '../dom.ts';
import { watchFailures } from '../doubts.ts';
import { attempt, majorOfPackageAt, setUpFileAt } from '../workspace.ts';
import { automock } from './automock.ts';
import { metaEnv, vitestConfig } from './config.ts';
import { createMocker, resetModules, type MockObject } from './mocker.ts';
import { createReport, type Task } from './report.ts';

// Vitest's own runner, `expect` and `vi` do the work. We stand in for its worker and its module loader.

interface Runner {
  importFile(path: string): Promise<unknown>;
  onCollected?(files: Task[]): void;
  onBeforeRunTask?(task: Task): unknown;
  onAfterRunTask?(task: Task): unknown;
}

interface Api {
  vi: Record<'fn' | 'spyOn' | 'resetModules', AnyFunction>;
  expect: { extend(matchers: object): void; setState(state: object): void };
  TestRunner?: new (config: object) => Runner;
}

interface Internals {
  setupCommonEnv(config: object): Promise<void>;
  startTests(paths: string[], runner: Runner): Promise<Task[]>;
  SpyModule?: { createMockInstance?: AnyFunction };
}

type Environments = Record<string, { setup(global: object, options: object): unknown }>;

/** Imports the first of `specifiers` that is there, since Vitest has moved its parts between versions. */
async function importFirst<T>(from: string, ...specifiers: string[]) {
  const paths = specifiers.map((specifier) => attempt(() => bundling.by!.resolve(specifier, from, 'import')));
  const path = paths.find(Boolean);
  if (!path) throw unsupported(`a version of Vitest without ${specifiers[0]}`);
  return (await importPath(path)) as T;
}

function workerState(filepath: string, config: object, environment: string) {
  return {
    filepath,
    config,
    ctx: { pool: 'forks', config },
    environment: { name: environment },
    metaEnv: bundling.by!.env,
    // Nobody listens: the results are read off the tasks.
    rpc: new Proxy({}, { get: () => async () => {} }),
    moduleCache: new Map(),
    evaluatedModules: { idToModuleMap: new Map() },
    resolvingModules: new Set(),
    providedContext: {},
    durations: { prepare: 0, environment: 0, fetch: 0 },
    onCleanup() {},
  };
}

async function openPage({ dom, options }: TestSetUp, entry: string, major: number) {
  if (dom === 'bundled') bundledPage().openPage('http://localhost:3000/');
  if (!dom || dom === 'bundled') return;
  const { builtinEnvironments } = await importFirst<{ builtinEnvironments: Environments }>(
    entry,
    ...(major >= 4 ? ['vitest/runtime'] : []),
    'vitest/environments',
  );
  if (dom === 'jsdom') keepJsdomInThisRealm(entry);
  await builtinEnvironments[dom]!.setup(globalThis, options.environmentOptions ?? {});
}

async function objectMocker(vitestPath: string, { vi }: Api, { SpyModule }: Internals): Promise<MockObject> {
  const path = attempt(() => bundling.by!.resolve('@vitest/mocker', vitestPath, 'import'));
  if (!path) return (value) => automock(value, vi.fn) as ReturnType<MockObject>;
  const { mockObject } = (await importPath(path)) as { mockObject: AnyFunction };
  const globalConstructors = { Object, Error, Function, RegExp, Symbol, Array, Map };
  const spies = { spyOn: vi.spyOn, createMockInstance: SpyModule?.createMockInstance };
  return (value, type) => mockObject({ globalConstructors, type, ...spies }, value, {});
}

/** For fake timers. Vitest sets this after it has loaded, and older versions therefore leave `node:timers` real. */
function offerBuiltins() {
  const [util, timers, timersPromises] = ['util', 'timers', 'timers/promises'].map(process.getBuiltinModule);
  hide(globalThis, '__vitest_required__', { util, timers, timersPromises, syncBuiltinESMExports() {} });
}

/** What goes wrong outside any test fails the run, as it does in Vitest. */
function catchStrayErrors() {
  const errors: unknown[] = [];
  lifetime.catchStray = (error) => errors.push(error) > 0;
  return errors;
}

export async function runVitest(entry: string, setUp: TestSetUp, onReady: () => void) {
  const { resolve } = bundling.by!;
  const vitestPath = resolve('vitest', entry, 'import');
  const major = majorOfPackageAt(vitestPath);
  const setUpFiles = setUp.setUpFiles.late.map((name) => setUpFileAt(resolve, name, 'import'));
  const config = vitestConfig(setUp, major, setUpFiles);
  Object.assign(process.env, setUp.options.env);
  bundling.by!.env = metaEnv(Boolean(setUp.dom));
  const environment = setUp.dom === 'bundled' ? 'happy-dom' : (setUp.dom ?? 'node');
  hide(globalThis, '__vitest_worker__', workerState(entry, config, environment));

  // Vitest 1 takes hold of the mocker as it loads, and the mocker needs Vitest's spies.
  const mocker = createMocker(entry, setUp.root, (value, type) => mockObject(value, type));
  hide(globalThis, '__vitest_mocker__', mocker);
  const api = (await importPath(vitestPath)) as unknown as Api;
  const internals = await importFirst<Internals>(
    entry,
    ...(major >= 3 ? ['vitest/internal/browser'] : []),
    'vitest/browser',
  );
  const mockObject = await objectMocker(vitestPath, api, internals);
  const TestRunner =
    api.TestRunner ??
    (await importFirst<{ VitestTestRunner: Api['TestRunner'] }>(entry, 'vitest/runners')).VitestTestRunner!;
  offerBuiltins();
  await openPage(setUp, entry, major);
  await internals.setupCommonEnv(config);
  api.expect.setState({ environment });
  api.vi.resetModules = () => (resetModules(), api.vi);
  if (setUp.matchers) api.expect.extend(matchersIn(await importFirst(entry, setUp.matchers)));

  onReady();
  const errors = catchStrayErrors();
  const failures = watchFailures();
  let report: ReturnType<typeof createReport> | undefined;
  const runner = new (class extends TestRunner {
    trace = (...args: unknown[]) => (args.at(-1) as AnyFunction)();
    onTestAnnotate = async (_task: Task, annotation: object) => annotation;
    onTestArtifactRecord = async (_task: Task, artifact: object) => artifact;
    override importFile = (path: string) =>
      importPath(path).catch((error: unknown) => {
        errors.push(error);
        throw error;
      });
    override onCollected = ([file]: Task[]) => void (report = createReport(file!));
    override onBeforeRunTask(task: Task) {
      failures.startTest();
      return super.onBeforeRunTask?.(task);
    }
    override onAfterRunTask(task: Task) {
      task.result?.errors?.forEach(failures.weigh);
      report!.ended(task);
      return super.onAfterRunTask?.(task);
    }
  })(config);
  const [file] = await internals.startTests([entry], runner);
  report?.finish();
  // A rejection that the last test left unhandled is noticed a turn later.
  await viaPromise(() => {});
  errors.push(...(file!.result?.errors ?? []));
  if (errors.length) throw errors[0];
  return file!.result?.state !== 'fail';
}
