import { checkBoolean, checkNumber } from '../../checks.ts';
import { checkFunction, inspect, nodeError } from '../../errors.ts';
import { nextTick } from '../../event-loop.ts';
import { hide, type AnyFunction } from '../../plumbing.ts';

type Name = string | symbol;
/** A listener that runs once is wrapped, and the wrapper names the original. */
type Listener = AnyFunction & { listener?: AnyFunction };

/** Packages read and write `_events` directly, so it has Node's shape: a lone listener is not in an array. */
interface Emitter extends NodeJS.EventEmitter {
  _events?: Record<Name, Listener | (Listener[] & { warned?: boolean }) | undefined>;
  _eventsCount: number;
  _maxListeners?: number;
  [CAPTURE]: boolean;
  [captureRejectionSymbol]?: AnyFunction;
}

export const errorMonitor = Symbol('events.errorMonitor');
export const captureRejectionSymbol = Symbol.for('nodejs.rejection');
const CAPTURE = Symbol('kCapture');
/** Means nothing here, but an emitter is printed with it. */
const SHAPE_MODE = Symbol('shapeMode');
export const defaults = { maxListeners: 10 };

// A function and not a class, because older packages call it on an object of their own, or never call it.
export function EventEmitter(this: Emitter, options?: object) {
  EventEmitter.init.call(this, options);
}

EventEmitter.init = function (this: Emitter, options?: { captureRejections?: boolean }) {
  if (!this._events || this._events === Object.getPrototypeOf(this)._events) clear(this);
  this._maxListeners ||= undefined;
  if (options?.captureRejections) checkBoolean('options.captureRejections', options.captureRejections);
  Object.assign(this, { [SHAPE_MODE]: false });
  this[CAPTURE] = options?.captureRejections || EventEmitter.prototype[CAPTURE];
};

function clear(emitter: Emitter) {
  emitter._events = Object.create(null);
  emitter._eventsCount = 0;
}

function listenersOf(emitter: Emitter, name: Name): Listener[] {
  const held = emitter._events?.[name];
  return typeof held === 'function' ? [held] : held ? [...held] : [];
}

const maxListenersOf = (emitter: Emitter) => emitter._maxListeners ?? defaults.maxListeners;
const isFor = (listener: AnyFunction) => (held: Listener) => held === listener || held.listener === listener;

function warnOfLeak(emitter: Emitter, type: Name, count: number) {
  const message = `Possible EventEmitter memory leak detected. ${count} ${String(type)} listeners added to ${inspect(emitter, { depth: -1 })}. MaxListeners is ${maxListenersOf(emitter)}. Use emitter.setMaxListeners() to increase limit`;
  const name = 'MaxListenersExceededWarning';
  process.emitWarning(Object.assign(new Error(message), { name, emitter, type, count }));
}

function add(emitter: Emitter, name: Name, listener: Listener, where: 'push' | 'unshift') {
  checkFunction('listener', listener);
  if (!emitter._events) clear(emitter);
  if (emitter._events!.newListener) emitter.emit('newListener', name, listener.listener ?? listener);
  const events = emitter._events!;
  const held = events[name];
  if (!held) {
    events[name] = listener;
    emitter._eventsCount++;
    return emitter;
  }
  const list: Exclude<typeof held, Listener> = (events[name] = typeof held === 'function' ? [held] : held);
  list[where](listener);
  if (list.length > (maxListenersOf(emitter) || Infinity) && !list.warned) {
    list.warned = true;
    warnOfLeak(emitter, name, list.length);
  }
  return emitter;
}

function forOneCall(emitter: Emitter, name: Name, listener: AnyFunction) {
  checkFunction('listener', listener);
  let called = false;
  function onceWrapper(...args: unknown[]) {
    if (called) return;
    emitter.removeListener(name, onceWrapper);
    called = true;
    return listener.apply(emitter, args);
  }
  return Object.assign(onceWrapper, { listener });
}

function unhandled(reason: unknown) {
  if (reason instanceof Error) return reason;
  let shown;
  try {
    shown = inspect(reason);
  } catch {
    shown = reason;
  }
  return Object.assign(nodeError('ERR_UNHANDLED_ERROR', `Unhandled error. (${shown})`), { context: reason });
}

function captureRejection(emitter: Emitter, result: PromiseLike<unknown>, name: Name, args: unknown[]) {
  function report(error: unknown) {
    if (emitter[captureRejectionSymbol]) return emitter[captureRejectionSymbol](error, name, ...args);
    // A listener for errors may reject too, and capturing that would never end.
    emitter[CAPTURE] = false;
    try {
      emitter.emit('error', error);
    } finally {
      emitter[CAPTURE] = true;
    }
  }
  try {
    const { then } = result;
    if (typeof then === 'function') then.call(result, undefined, (error) => nextTick(report, error));
  } catch (error) {
    emitter.emit('error', error);
  }
}

const methods = {
  setMaxListeners(count: number) {
    checkNumber('setMaxListeners', count, 0);
    this._maxListeners = count;
    return this;
  },
  getMaxListeners() {
    return maxListenersOf(this);
  },
  emit(name: Name, ...args: unknown[]) {
    if (name === 'error' && this._events?.[errorMonitor]) this.emit(errorMonitor, ...args);
    const listeners = listenersOf(this, name);
    if (name === 'error' && !listeners.length) throw unhandled(args[0]);
    for (const listener of listeners) {
      const result = Reflect.apply(listener, this, args);
      if (result && this[CAPTURE]) captureRejection(this, result, name, args);
    }
    return listeners.length > 0;
  },
  addListener(name: Name, listener: AnyFunction) {
    return add(this, name, listener, 'push');
  },
  prependListener(name: Name, listener: AnyFunction) {
    return add(this, name, listener, 'unshift');
  },
  once(name: Name, listener: AnyFunction) {
    this.on(name, forOneCall(this, name, listener));
    return this;
  },
  prependOnceListener(name: Name, listener: AnyFunction) {
    this.prependListener(name, forOneCall(this, name, listener));
    return this;
  },
  removeListener(name: Name, listener: AnyFunction) {
    checkFunction('listener', listener);
    const events = this._events;
    const held = events?.[name];
    const list = typeof held === 'function' ? [held] : (held ?? []);
    const at = list.findLastIndex(isFor(listener));
    if (!events || at < 0) return this;
    const [removed] = list.splice(at, 1);
    if (list.length === 1) events[name] = list[0];
    if (!list.length) {
      delete events[name];
      this._eventsCount--;
    }
    if (events.removeListener) this.emit('removeListener', name, removed!.listener ?? removed);
    return this;
  },
  removeAllListeners(...given: [Name?]) {
    const events = this._events;
    if (!events) return this;
    const name = given[0]!;
    if (!given.length) {
      // Those who listen for removals go last, so that they hear of all the others.
      const others = Reflect.ownKeys(events).filter((key) => key !== 'removeListener');
      if (events.removeListener)
        for (const key of [...others, 'removeListener']) this.removeAllListeners(key);
      clear(this);
    } else if (events.removeListener) {
      for (const listener of listenersOf(this, name).reverse()) this.removeListener(name, listener);
    } else if (events[name]) {
      delete events[name];
      this._eventsCount--;
    }
    return this;
  },
  listeners(name: Name) {
    return listenersOf(this, name).map((held) => held.listener ?? held);
  },
  rawListeners(name: Name) {
    return listenersOf(this, name);
  },
  listenerCount(name: Name, listener?: AnyFunction) {
    const listeners = listenersOf(this, name);
    return (listener ? listeners.filter(isFor(listener)) : listeners).length;
  },
  eventNames() {
    return this._eventsCount > 0 ? Reflect.ownKeys(this._events!) : [];
  },
} satisfies ThisType<Emitter> & Record<string, unknown>;

Object.assign(
  EventEmitter.prototype,
  { _events: undefined, _eventsCount: 0, _maxListeners: undefined },
  methods,
  {
    on: methods.addListener,
    off: methods.removeListener,
  },
);
hide(EventEmitter.prototype, CAPTURE, false);

Object.defineProperties(EventEmitter, {
  defaultMaxListeners: {
    enumerable: true,
    get: () => defaults.maxListeners,
    set(count: unknown) {
      checkNumber('defaultMaxListeners', count, 0);
      defaults.maxListeners = count;
    },
  },
  captureRejections: {
    enumerable: true,
    get: () => EventEmitter.prototype[CAPTURE],
    set(captures: unknown) {
      checkBoolean('EventEmitter.captureRejections', captures);
      EventEmitter.prototype[CAPTURE] = captures;
    },
  },
});
