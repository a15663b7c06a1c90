import { loadBuiltin } from '../../builtins.ts';
import { AbortError, invalidValue, nodeError } from '../../errors.ts';
import { promisifyCustom, type AnyFunction } from '../../plumbing.ts';

const APIS = ['setTimeout', 'setInterval', 'setImmediate', 'Date', 'scheduler.wait'];
const MAX_MS = 2 ** 31 - 1;

interface Timer {
  id: number;
  due: number;
  every?: number;
  run(): void;
}

type Waiting = { signal?: AbortSignal };

function createClock(now: number) {
  const timers = new Set<Timer>();
  let ids = 0;
  const next = () =>
    [...timers].reduce<Timer | undefined>((a, b) => (a && a.due <= b.due ? a : b), undefined);

  function start(callback: AnyFunction, ms: number, args: unknown[], repeats = false) {
    const delay = ms > MAX_MS ? 1 : ms;
    const timer = {
      ...{ id: ++ids, due: clock.now + delay, every: repeats ? Math.max(delay, 1) : undefined },
      run: () => callback(...args),
      hasRef: () => true,
      ref: () => timer,
      unref: () => timer,
      refresh: () => timer,
      close: () => (clear(timer), timer),
      [Symbol.dispose]: () => clear(timer),
    };
    timers.add(timer);
    return timer;
  }
  const clear = (timer: Timer) => void timers.delete(timer);

  function tick(ms: number) {
    clock.now += ms;
    for (let timer; (timer = next()) && timer.due <= clock.now;) {
      timer.run();
      if (timer.every === undefined) timers.delete(timer);
      else timer.due += timer.every;
    }
  }

  const wait = <T>(ms: number, value: T, { signal }: Waiting = {}) =>
    new Promise<T>((resolve, reject) => {
      if (signal?.aborted) throw new AbortError(signal);
      const timer = start(resolve, ms, [value]);
      signal?.addEventListener('abort', () => (clear(timer), reject(new AbortError(signal))));
    });

  async function* repeat<T>(ms: number, value: T, { signal }: Waiting = {}) {
    let owed = 0;
    let wake = () => {};
    const timer = start(() => (owed++, wake()), ms, [], true);
    signal?.addEventListener('abort', () => wake());
    try {
      for (; ; owed--) {
        if (!owed && !signal?.aborted) await new Promise<void>((resolve) => (wake = resolve));
        if (signal?.aborted) throw new AbortError(signal);
        yield value;
      }
    } finally {
      clear(timer);
    }
  }

  const untilLast = () => Math.max(clock.now, ...[...timers].map(({ due }) => due)) - clock.now;
  const clock = { now, start, clear, tick, wait, repeat, untilLast };
  return clock;
}
type Clock = ReturnType<typeof createClock>;

const dateOn = (clock: Clock, RealDate = Date) =>
  new Proxy(RealDate, {
    apply: () => new RealDate(clock.now).toString(),
    construct: (target, args, made) =>
      Reflect.construct(target, args.length ? args : [clock.now], made) as object,
    get: (target, key) => (key === 'now' ? () => clock.now : key === 'isMock' || Reflect.get(target, key)),
  });

/** For each API, the objects that it is on and what goes there. */
function fakesOn(clock: Clock): Record<string, [object, object][]> {
  const promises = loadBuiltin('timers/promises');
  function timer(name: string, set: AnyFunction, promised: AnyFunction): [object, object][] {
    const pair = {
      [`set${name}`]: Object.assign(set, { [promisifyCustom]: promised }),
      [`clear${name}`]: clock.clear,
    };
    return [
      [globalThis, pair],
      [loadBuiltin('timers'), pair],
      [promises, { [`set${name}`]: promised }],
    ];
  }
  return {
    setTimeout: timer('Timeout', (work, ms, ...args) => clock.start(work, Number(ms) || 0, args), clock.wait),
    setInterval: timer(
      'Interval',
      (work, ms, ...args) => clock.start(work, Number(ms) || 0, args, true),
      clock.repeat,
    ),
    // An immediate runs before any timeout, even one of no time.
    setImmediate: timer(
      'Immediate',
      (work, ...args) => clock.start(work, -1, args),
      (value, options) => clock.wait(-1, value, options),
    ),
    Date: [[globalThis, { Date: dateOn(clock) }]],
    'scheduler.wait': [
      [
        promises.scheduler as object,
        { wait: (ms: number, options?: Waiting) => clock.wait(ms, undefined, options) },
      ],
    ],
  };
}

/** Node's `MockTimers`. */
export function createMockTimers() {
  let clock: Clock | undefined;
  const restorers: (() => void)[] = [];
  const invalidState = (message: string) => nodeError('ERR_INVALID_STATE', `Invalid state: ${message}`);
  function running() {
    if (!clock) throw invalidState('You should enable MockTimers first by calling the .enable function');
    return clock;
  }
  function checked(time: number) {
    if (time < 0) throw invalidValue('time', time, 'must be a positive integer');
    return time;
  }
  function reset() {
    for (const restore of restorers.splice(0)) restore();
    clock = undefined;
  }
  return {
    enable({ apis = APIS, now = 0 }: { apis?: string[]; now?: number | Date } = {}) {
      if (clock) throw invalidState('MockTimers is already enabled!');
      const unknown = apis.find((api) => !APIS.includes(api));
      if (unknown !== undefined)
        throw invalidValue('options.apis', unknown, `option ${unknown} is not supported`);
      const fakes = fakesOn((clock = createClock(checked(Number(now)))));
      for (const [owner, members] of [...new Set(apis)].flatMap((api) => fakes[api]!)) {
        const real = Object.fromEntries(Object.keys(members).map((name) => [name, Reflect.get(owner, name)]));
        restorers.push(() => Object.assign(owner, real));
        Object.assign(owner, members);
      }
    },
    tick: (ms = 1) => running().tick(checked(ms)),
    runAll: () => running().tick(running().untilLast()),
    setTime: (ms = 0) => void (running().now = checked(ms)),
    reset,
    [Symbol.dispose]: reset,
  };
}
