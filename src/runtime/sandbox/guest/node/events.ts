import EventEmitter from 'events/events.js';
import { AbortError, inspect, nodeError } from '../errors.ts';
import { nextTick } from '../event-loop.ts';
import { noteGap } from '../gaps.ts';
import type { AnyFunction } from '../plumbing.ts';

// The library is the emitter of Node 11. This file adds what came after.

type Source = EventEmitter | EventTarget;
const errorMonitor = Symbol('events.errorMonitor');
const captureRejectionSymbol = Symbol.for('nodejs.rejection');
const capturing = new WeakSet<object>();

function listen(source: Source, name: string, listener: AnyFunction) {
  if ('on' in source) {
    source.on(name, listener);
    return () => void source.removeListener(name, listener);
  }
  source.addEventListener(name, listener);
  return () => source.removeEventListener(name, listener);
}

/** Listens for `name`, and for whatever would end the wait. The result stops all of it. */
function watch(
  source: Source,
  name: string,
  signal: AbortSignal | undefined,
  got: AnyFunction,
  failed: AnyFunction,
) {
  if (signal?.aborted) throw new AbortError(signal);
  const stops = [
    listen(source, name, (...args) => got(args)),
    'on' in source && name !== 'error' ? listen(source, 'error', failed) : undefined,
    signal && listen(signal, 'abort', () => failed(new AbortError(signal))),
  ];
  return () => stops.forEach((stop) => stop?.());
}

const once = (source: Source, name: string, { signal }: { signal?: AbortSignal } = {}) =>
  new Promise((resolve, reject) => {
    const stop = watch(
      source,
      name,
      signal,
      (args) => (stop(), resolve(args)),
      (error) => (stop(), reject(error)),
    );
  });

function on(
  source: Source,
  name: string,
  { signal, close = [] }: { signal?: AbortSignal; close?: string[] } = {},
) {
  const queue: unknown[] = [];
  let ending: { error?: unknown } | undefined;
  let arrived = () => {};
  const end = (how: typeof ending) => ((ending ??= how), stops.forEach((stop) => stop()), arrived());
  const stops = [
    watch(
      source,
      name,
      signal,
      (args) => (queue.push(args), arrived()),
      (error) => end({ error }),
    ),
    ...close.map((event) => listen(source, event, () => end({}))),
  ];
  return (async function* () {
    try {
      while (queue.length || !ending) {
        if (queue.length) yield queue.shift();
        else await new Promise<void>((resolve) => (arrived = resolve));
      }
      if ('error' in ending) throw ending.error;
    } finally {
      end({});
    }
  })();
}

const { emit } = EventEmitter.prototype;
EventEmitter.prototype.emit = function (this: EventEmitter, name: string, ...args: unknown[]) {
  if (name === 'error' && this.listenerCount(errorMonitor)) this.emit(errorMonitor, ...args);
  if (name === 'error' && !(args[0] instanceof Error) && !this.listenerCount('error')) {
    const error = nodeError('ERR_UNHANDLED_ERROR', `Unhandled error. (${inspect(args[0])})`);
    throw Object.assign(error, { context: args[0] });
  }
  if (!capturing.has(this) || name === 'error') return emit.call(this, name, ...args);
  const listeners = this.rawListeners(name);
  for (const listener of listeners) {
    const result = listener.apply(this, args) as Promise<unknown> | undefined;
    void result?.then?.(undefined, (error) => nextTick(() => this.emit('error', error)));
  }
  return listeners.length > 0;
} as typeof emit;

const library = EventEmitter as unknown as { init(): void };
const { init } = library;
const Emitter = function EventEmitter(this: object, options?: { captureRejections?: boolean }) {
  init.call(this);
  if (options?.captureRejections) capturing.add(this);
};
Object.defineProperties(Emitter, {
  defaultMaxListeners: Object.getOwnPropertyDescriptor(EventEmitter, 'defaultMaxListeners')!,
  captureRejections: { get: () => false, set: () => noteGap('events.captureRejections') },
});
Emitter.prototype = Object.defineProperty(EventEmitter.prototype, 'constructor', { value: Emitter });

export default Object.assign(Emitter, {
  EventEmitter: Emitter,
  usingDomains: false,
  errorMonitor,
  captureRejectionSymbol,
  init,
  once,
  on,
  listenerCount: (source: EventEmitter, name: string) => source.listenerCount(name),
  getEventListeners: (source: Source, name: string) => ('listeners' in source ? source.listeners(name) : []),
  getMaxListeners: (source: Source) =>
    'on' in source ? source.getMaxListeners() : EventEmitter.defaultMaxListeners,
  setMaxListeners(count: number, ...sources: Source[]) {
    if (!sources.length) EventEmitter.defaultMaxListeners = count;
    for (const source of sources) if ('on' in source) source.setMaxListeners(count);
  },
  addAbortListener(signal: AbortSignal, listener: () => void) {
    if (signal.aborted) queueMicrotask(listener);
    return { [Symbol.dispose]: listen(signal, 'abort', listener) };
  },
});
