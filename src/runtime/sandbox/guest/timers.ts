import { bindContext } from './async-context.ts';
import { checkFunction } from './errors.ts';
import { immediates, startTimer, stopTimer, wake, type Scheduled } from './event-loop.ts';
import { host } from './host.ts';
import { defineLazy, promisifyCustom, type AnyFunction } from './plumbing.ts';

const MAX_MS = 2 ** 31 - 1;
const byId = new Map<number, Timeout>();
let ids = 0;

abstract class Task implements Scheduled {
  #ref = true;
  _destroyed = false;

  abstract run(): void;
  abstract close(): this;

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
  #closed = false;
  _idleTimeout: number;
  _onTimeout: () => void;

  constructor(
    callback: AnyFunction,
    ms: unknown,
    args: unknown[],
    readonly _repeat: boolean,
  ) {
    super();
    checkFunction('callback', callback);
    this._idleTimeout = Number(ms) >= 1 && Number(ms) <= MAX_MS ? Math.trunc(Number(ms)) : 1;
    this._onTimeout = bindContext(() => callback.apply(this, args));
    startTimer(this, this._idleTimeout);
  }

  run() {
    if (this._repeat) startTimer(this, this._idleTimeout);
    else this._destroyed = true;
    this._onTimeout();
  }
  refresh() {
    stopTimer(this);
    if (!this.#closed) startTimer(this, this._idleTimeout);
    return this;
  }
  close() {
    this.#closed = this._destroyed = true;
    byId.delete(this.#id);
    return (stopTimer(this), this);
  }
  [Symbol.toPrimitive]() {
    byId.set(this.#id, this);
    return this.#id;
  }
}

class Immediate extends Task {
  readonly run: () => void;

  constructor(callback: AnyFunction, args: unknown[]) {
    super();
    checkFunction('callback', callback);
    this.run = bindContext(() => callback.apply(this, args));
    immediates.add(this);
    wake();
  }

  close() {
    return (immediates.delete(this), this);
  }
}

const clear = (task: unknown) => void (task instanceof Task ? task : byId.get(Number(task)))?.close();

export const timers = {
  setTimeout: (callback: AnyFunction, ms?: number, ...args: unknown[]) =>
    new Timeout(callback, ms, args, false),
  setInterval: (callback: AnyFunction, ms?: number, ...args: unknown[]) =>
    new Timeout(callback, ms, args, true),
  setImmediate: (callback: AnyFunction, ...args: unknown[]) => new Immediate(callback, args),
  clearTimeout: clear,
  clearInterval: clear,
  clearImmediate: clear,
};

for (const name of ['setTimeout', 'setImmediate'] as const)
  defineLazy(
    timers[name],
    promisifyCustom,
    () => host.builtin<typeof timers>('timers/promises')[name],
    false,
  );
