import { bindContext } from './async-context.ts';
import { checkFunction } from './errors.ts';
import { native } from './native.ts';
import type { AnyFunction } from './plumbing.ts';

// Node's loop, one callback for each of the browser's tasks, so that promises settle in between.

export interface Scheduled {
  run(): void;
  hasRef(): boolean;
}

interface Timer {
  task: Scheduled;
  /** On a clock where code takes no time. It sets the order, so that a slow load here cannot change it. */
  order: number;
  due: number;
}

/** How long the browser gets to finish work that we cannot count, such as a web stream's next chunk. */
const GRACE_MS = 150;

const ticks: (() => void)[] = [];
const timers: Timer[] = [];
const io: (() => void)[] = [];
export const immediates = new Set<Scheduled>();
/** Servers, sockets and native promises: whatever else keeps Node running. */
const handles = new Set<object>();

export const loop = {
  onError: (_error: unknown) => {},
  onEmpty: () => {},
  /** How many waits the browser may or may not end. */
  uncertain: 0,
};

let clock = 0;
let phases: Generator<() => void, void> | undefined;
let stepping = false;
let alarm: ReturnType<typeof setTimeout> | undefined;

const channel = new native.MessageChannel();
// A second hop lets the browser report an unhandled rejection before the next callback runs.
channel.port1.onmessage = () => (ticks.length ? step() : channel.port1.postMessage(null));
channel.port2.onmessage = step;

export function wake() {
  if (stepping) return;
  stepping = true;
  native.clearTimeout(alarm);
  channel.port2.postMessage(null);
}

export function guarded(callback: () => void) {
  try {
    callback();
  } catch (error) {
    loop.onError(error);
  }
}

function drainTicks() {
  while (ticks.length) for (const tick of ticks.splice(0)) guarded(tick);
}

function* turn() {
  const now = native.now();
  for (let timer; (timer = timers[0]) && timer.due <= now;) {
    timers.shift();
    clock = timer.order;
    yield timer.task.run.bind(timer.task);
  }
  yield* io.splice(0);
  for (const immediate of [...immediates]) if (immediates.delete(immediate)) yield () => immediate.run();
}

export const isAlive = () =>
  ticks.length + io.length + handles.size > 0 ||
  timers.some(({ task }) => task.hasRef()) ||
  [...immediates].some((immediate) => immediate.hasRef());

function step() {
  const callback = ticks.length
    ? drainTicks
    : (phases?.next().value ?? (isAlive() || loop.uncertain ? (phases = turn()).next().value : undefined));
  stepping = false;
  if (callback) {
    wake();
    guarded(callback);
    drainTicks();
  } else if (isAlive()) {
    if (timers[0]) alarm = native.setTimeout(wake, Math.ceil(timers[0].due - native.now()));
  } else if (loop.uncertain) alarm = native.setTimeout(loop.onEmpty, GRACE_MS);
  else loop.onEmpty();
}

export function nextTick(callback: AnyFunction, ...args: unknown[]) {
  checkFunction('callback', callback);
  ticks.push(bindContext(() => callback(...args)));
  wake();
}

/** Runs `callback` where Node would run the answer to a system call. */
export function afterIo(callback: () => void) {
  io.push(bindContext(callback));
  wake();
}

export function startTimer(task: Scheduled, ms: number, from = native.now()) {
  const timer = { task, order: clock + ms, due: from + ms };
  timers.splice(timers.findLastIndex(({ order }) => order <= timer.order) + 1, 0, timer);
  wake();
}

export function stopTimer(task: Scheduled) {
  const at = timers.findIndex((timer) => timer.task === task);
  if (at >= 0) timers.splice(at, 1);
  wake();
}

export function keepAlive(handle: object, alive: boolean) {
  if (alive) handles.add(handle);
  else handles.delete(handle);
  wake();
}

/** Keeps the run going until the browser settles `promise`. */
export function hold<T>(promise: Promise<T>) {
  keepAlive(promise, true);
  return promise.finally(() => keepAlive(promise, false));
}

/** For a promise that may rightly never settle: the run ends without it after a short wait. */
export function holdBriefly<T>(promise: Promise<T>) {
  loop.uncertain++;
  const settled = () => (loop.uncertain--, wake());
  void native.then.call(promise, settled, settled);
  // A new promise, so that a rejection which the program ignores is still reported.
  return native.then.call(promise) as Promise<T>;
}

/** Node takes over a millisecond to reach its first turn, so a timeout of 0 is due by then. */
export function startLoop() {
  for (const until = native.now() + 1; timers.length && native.now() < until;);
  wake();
}

/** The synchronous `work` in callback style. */
export function viaCallback(work: () => unknown, callback: AnyFunction | undefined) {
  checkFunction('callback', callback);
  afterIo(() => {
    let result;
    try {
      result = work();
    } catch (error) {
      return callback!(error);
    }
    return result === undefined ? callback!(null) : callback!(null, result);
  });
}

/** The synchronous `work` in promise style. */
export const viaPromise = <T>(work: () => T) =>
  new Promise<T>((resolve, reject) =>
    viaCallback(work, (error: unknown, result: T) => (error ? reject(error) : resolve(result))),
  );
