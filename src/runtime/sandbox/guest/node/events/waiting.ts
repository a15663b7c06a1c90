import { checkInteger, checkObject, checkSignal } from '../../checks.ts';
import { AbortError, checkFunction, invalidType } from '../../errors.ts';
import type { AnyFunction } from '../../plumbing.ts';
import { onAbort } from '../../web/event-targets.ts';

type Source = NodeJS.EventEmitter & Partial<EventTarget & Record<'pause' | 'resume', () => unknown>>;

interface Options {
  signal?: AbortSignal;
  close?: string[];
  highWaterMark?: number;
  lowWaterMark?: number;
}

function listen(source: Source, name: string, listener: AnyFunction, method: 'on' | 'once' = 'on') {
  if (typeof source?.on === 'function') {
    source[method](name, listener);
    return () => void source.removeListener(name, listener);
  }
  if (typeof source?.addEventListener !== 'function')
    throw invalidType('emitter', 'an instance of EventEmitter', source);
  source.addEventListener(name, listener);
  return () => source.removeEventListener!(name, listener);
}

function checkOptions(options: Options) {
  checkObject('options', options);
  checkSignal('options.signal', options.signal);
  if (options.signal?.aborted) throw new AbortError(options.signal);
}

/** Listens for whatever would end a wait for `name`. The results stop the listening. */
const watchFailures = (source: Source, name: string, { signal }: Options, failed: AnyFunction) => [
  name !== 'error' && typeof source.on === 'function' ? listen(source, 'error', failed) : undefined,
  signal && onAbort(signal, () => failed(new AbortError(signal))),
];

export const once = async (source: Source, name: string, options: Options = {}) =>
  new Promise((resolve, reject) => {
    checkOptions(options);
    const stop = () => stops.forEach((each) => each?.());
    const stops = [
      listen(source, name, (...args) => (stop(), resolve(args)), 'once'),
      ...watchFailures(source, name, options, (error) => (stop(), reject(error))),
    ];
  });

/** `pick` makes an item from the arguments of an event. */
export function iterateEvents(
  source: Source,
  name: string,
  options: Options,
  pick: (args: unknown[]) => unknown,
) {
  checkOptions(options);
  const { close = [], highWaterMark = Number.MAX_SAFE_INTEGER, lowWaterMark = 1 } = options;
  checkInteger('options.highWaterMark', highWaterMark, 1);
  checkInteger('options.lowWaterMark', lowWaterMark, 1);
  const items: unknown[] = [];
  const waiting: PromiseWithResolvers<IteratorResult<unknown>>[] = [];
  const failures: unknown[] = [];
  let [ended, paused] = [false, false];

  function arrive(...args: unknown[]) {
    if (waiting.length) return waiting.shift()!.resolve({ value: pick(args), done: false });
    if (items.push(pick(args)) <= highWaterMark || paused) return;
    paused = true;
    source.pause!();
  }
  async function end() {
    ended = true;
    for (const stop of stops.splice(0)) stop?.();
    const last = { value: undefined, done: true } as const;
    for (const { resolve } of waiting.splice(0)) resolve(last);
    return last;
  }
  function fail(error: unknown) {
    if (waiting.length) waiting.shift()!.reject(error);
    else failures.push(error);
    void end();
  }
  function next() {
    if (items.length) {
      const value = items.shift();
      if (paused && items.length < lowWaterMark) {
        paused = false;
        source.resume!();
      }
      return Promise.resolve({ value, done: false });
    }
    if (failures.length) return Promise.reject(failures.shift());
    if (ended) return end();
    waiting.push(Promise.withResolvers());
    return waiting.at(-1)!.promise;
  }
  const stops = [
    listen(source, name, arrive),
    ...watchFailures(source, name, options, fail),
    ...close.map((event) => listen(source, event, end)),
  ];
  const iterator = {
    next,
    return: end,
    throw(error: unknown) {
      if (!(error instanceof Error))
        throw invalidType('EventEmitter.AsyncIterator', 'an instance of Error', error);
      fail(error);
    },
    [Symbol.asyncIterator]: (): unknown => iterator,
  };
  return iterator;
}

export const on = (source: Source, name: string, options: Options = {}) =>
  iterateEvents(source, name, options, (args) => args);

export function addAbortListener(signal: AbortSignal, listener: () => void) {
  checkSignal('signal', signal ?? null);
  checkFunction('listener', listener);
  if (signal.aborted) queueMicrotask(() => listener());
  return { [Symbol.dispose]: onAbort(signal, listener) };
}
