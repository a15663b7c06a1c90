import type { AnyFunction } from '../../plumbing.ts';
import type { Modules } from './modules.ts';

type Methods = Record<string, AnyFunction>;

/** What Jest's environments hold, made from the installed `jest-mock` and `@jest/fake-timers`. */
export interface Environment {
  moduleMocker: Methods;
  fakeTimers: Methods;
  fakeTimersModern: Methods;
}

/** Each is on `jest` only if the installed version has it. */
const OF_MOCKER = 'fn spyOn mocked replaceProperty isMockFunction'.split(' ');
const OF_TIMERS =
  `advanceTimersByTime advanceTimersByTimeAsync advanceTimersToNextFrame advanceTimersToNextTimer advanceTimersToNextTimerAsync
  clearAllTimers getRealSystemTime getTimerCount now runAllImmediates runAllTicks runAllTimers runAllTimersAsync
  runOnlyPendingTimers runOnlyPendingTimersAsync setSystemTime setTimerTickMode`.split(/\s+/);

/** jest-circus reads its settings from globals under these symbols. */
const setForCircus = (name: string, value: unknown) => Reflect.set(globalThis, Symbol.for(name), value);

function timersOf({ fakeTimers: legacy, fakeTimersModern: modern }: Environment, defaults: object) {
  const choose = (config: { legacyFakeTimers?: boolean }) => (config.legacyFakeTimers ? legacy : modern);
  let timers = choose(defaults);
  const forward =
    (name: string) =>
    (...args: unknown[]) => {
      if (!timers[name]) throw new TypeError(`\`jest.${name}()\` is not available with these fake timers.`);
      return timers[name](...args);
    };
  return {
    plain: Object.fromEntries(
      OF_TIMERS.filter((name) => modern[name] ?? legacy[name]).map((name) => [name, forward(name)]),
    ),
    chained: {
      // Jest 27 takes the name of an implementation.
      useFakeTimers(given?: string | object) {
        const config = {
          ...defaults,
          ...(typeof given === 'string' ? { legacyFakeTimers: given === 'legacy' } : given),
        };
        (timers = choose(config)).useFakeTimers!(config);
      },
      useRealTimers: () => timers.useRealTimers!(),
    },
  };
}

/** Makes the `jest` of a file, whose calls name modules from where that file is. */
export function jestObjects(
  environment: Environment,
  modules: Modules,
  major: number,
  timerDefaults: object,
) {
  const { moduleMocker: mocker } = environment;
  const timers = timersOf(environment, timerDefaults);
  const ofMocker = OF_MOCKER.filter((name) => mocker[name]).map((name) => [name, mocker[name]!.bind(mocker)]);

  return function jestFor(from: string) {
    const mock = (name: string, factory?: () => unknown) => modules.mock(name, from, factory);
    const unmock = (name: string) => modules.unmock(name, from);
    const createMockFromModule = (name: string) => modules.createMock(name, from);
    const chained: Methods = {
      ...timers.chained,
      ...{ mock, doMock: mock, unmock, dontMock: unmock, deepUnmock: unmock },
      setMock: (name, value) => mock(name, () => value),
      unstable_mockModule: (name, factory) => modules.mockModule(name, from, factory),
      unstable_unmockModule: (name) => modules.unmockModule(name, from),
      enableAutomock: () => modules.mockAll(true),
      autoMockOn: () => modules.mockAll(true),
      disableAutomock: () => modules.mockAll(false),
      autoMockOff: () => modules.mockAll(false),
      resetModules: modules.reset,
      isolateModules(work) {
        const putBack = modules.isolate();
        try {
          work();
        } finally {
          putBack();
        }
      },
      clearAllMocks: () => mocker.clearAllMocks!(),
      resetAllMocks: () => mocker.resetAllMocks!(),
      restoreAllMocks: () => mocker.restoreAllMocks!(),
      setTimeout: (ms) => setForCircus('TEST_TIMEOUT_SYMBOL', ms),
      retryTimes(numRetries, options = {}) {
        if (options.entireDescribe)
          return Reflect.get(globalThis, Symbol.for('RETRY_TIMES_SETTER'))?.({ ...options, numRetries });
        setForCircus('RETRY_TIMES', numRetries);
        setForCircus('WAIT_BEFORE_RETRY', options.waitBeforeRetry);
        setForCircus('RETRY_IMMEDIATELY', options.retryImmediately);
      },
      ...(major >= 30 && { onGenerateMock: modules.onGenerate }),
    };
    const jest: Methods = {
      ...Object.fromEntries(ofMocker),
      ...timers.plain,
      ...Object.fromEntries(
        Object.entries(chained).map(([name, call]) => [name, (...args: unknown[]) => (call(...args), jest)]),
      ),
      requireActual: (name) => modules.requireActual(name, from),
      requireMock: (name) => modules.requireMock(name, from),
      createMockFromModule,
      ...(major < 30 && { genMockFromModule: createMockFromModule }),
      ...(major >= 29 && {
        getSeed: () => 0,
        isEnvironmentTornDown: () => false,
        async isolateModulesAsync(work: () => Promise<void>) {
          const putBack = modules.isolate();
          await (async () => work())().finally(putBack);
        },
      }),
    };
    return jest;
  };
}
