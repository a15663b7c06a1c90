import { bindContext } from './async-context.ts';
import { checkFunction } from './errors.ts';
import { immediates, startTimer, stopTimer, wake, type Scheduled } from './event-loop.ts';
import { host } from './host.ts';
import { native } from './native.ts';
import { defineLazy, promisifyCustom, type AnyFunction } from './plumbing.ts';
import { warnOnce } from './warnings.ts';

const MAX_MS = 2 ** 31 - 1;
/** What `_idleTimeout` holds once a timer is cancelled. Older packages set it themselves. */
const CANCELLED = -1;
const byId = new Map<string, Timeout>();
let ids = 0;

function delayOf(given: unknown) {
  const ms = given === undefined ? 1 : (given as number) * 1;
  if (ms >= 1 && ms <= MAX_MS) return ms;
  const outcome = '\nTimeout duration was set to 1.';
  if (ms > MAX_MS)
    process.emitWarning(
      `${ms} does not fit into a 32-bit signed integer.${outcome}`,
      'TimeoutOverflowWarning',
    );
  if (ms < 0) warnOnce(`${ms} is a negative number.${outcome}`, 'TimeoutNegativeWarning');
  if (Number.isNaN(ms)) warnOnce(`${ms} is not a number.${outcome}`, 'TimeoutNaNWarning');
  return 1;
}

abstract class Task implements Scheduled {
  #ref = true;
  _destroyed = false;
  /** Calls back in the async context in which the task was made. */
  readonly #call: (callback: AnyFunction) => void;

  constructor(callback: AnyFunction, args: unknown[]) {
    checkFunction('callback', callback);
    this.#call = bindContext((current: AnyFunction) => Reflect.apply(current, this, args));
  }

  abstract run(): void;
  abstract close(): this;

  protected call(callback: AnyFunction) {
    this.#call(callback);
  }
  hasRef() {
    return this.#ref;
  }
  ref() {
    this.#ref = true;
    return (wake(), this);
  }
  unref() {
    this.#ref = false;
    return (wake(), this);
  }
  [Symbol.dispose]() {
    this.close();
  }
}

export class Timeout extends Task {
  readonly #id = ++ids;
  #isWaiting = false;
  _idleTimeout: number;
  _onTimeout: AnyFunction | null;
  _repeat: number | null;

  constructor(callback: AnyFunction, ms: unknown, args: unknown[], repeats: boolean) {
    super(callback, args);
    this._idleTimeout = delayOf(ms);
    this._onTimeout = callback;
    this._repeat = repeats ? this._idleTimeout : null;
    this.refresh();
  }

  run() {
    this.#isWaiting = false;
    const started = native.now();
    try {
      if (this._onTimeout && this._idleTimeout !== CANCELLED) this.call(this._onTimeout);
    } finally {
      if (this._repeat && this._onTimeout && this._idleTimeout !== CANCELLED) {
        this._idleTimeout = this._repeat;
        this.#wait(started);
      } else if (!this.#isWaiting) this.#end();
    }
  }
  #end() {
    this._destroyed = true;
    byId.delete(String(this.#id));
  }
  #wait(from: number) {
    if (this.#isWaiting) stopTimer(this);
    [this.#isWaiting, this._destroyed] = [true, false];
    startTimer(this, Math.trunc(this._idleTimeout), from);
  }
  refresh() {
    if (this._idleTimeout !== CANCELLED) this.#wait(native.now());
    return this;
  }
  close() {
    [this._idleTimeout, this._onTimeout] = [CANCELLED, null];
    this.#end();
    return (stopTimer(this), this);
  }
  [Symbol.toPrimitive]() {
    byId.set(String(this.#id), this);
    return this.#id;
  }
}

class Immediate extends Task {
  _onImmediate: AnyFunction | null;

  constructor(callback: AnyFunction, args: unknown[]) {
    super(callback, args);
    this._onImmediate = callback;
    immediates.add(this);
    wake();
  }

  run() {
    const callback = this._onImmediate;
    this.close();
    if (callback) this.call(callback);
  }
  override hasRef() {
    return !this._destroyed && super.hasRef();
  }
  close() {
    [this._destroyed, this._onImmediate] = [true, null];
    return (immediates.delete(this), this);
  }
}

function clearTimeout(timer: unknown) {
  if (timer instanceof Timeout) timer.close();
  else if (typeof timer === 'number' || typeof timer === 'string') byId.get(String(timer))?.close();
}

export const timers = {
  setTimeout: (callback: AnyFunction, ms?: number, ...args: unknown[]) =>
    new Timeout(callback, ms, args, false),
  setInterval: (callback: AnyFunction, ms?: number, ...args: unknown[]) =>
    new Timeout(callback, ms, args, true),
  setImmediate: (callback: AnyFunction, ...args: unknown[]) => new Immediate(callback, args),
  clearTimeout,
  clearInterval: (timer: unknown) => clearTimeout(timer),
  clearImmediate: (immediate: unknown) => void (immediate instanceof Immediate && immediate.close()),
};

for (const name of ['setTimeout', 'setImmediate'] as const)
  defineLazy(
    timers[name],
    promisifyCustom,
    () => host.builtin<typeof timers>('timers/promises')[name],
    false,
  );
