import process from 'node:process';
import type { InspectOptions } from 'node:util';
import { checkArray, checkInteger, checkObject, checkOneOf } from '../checks.ts';
import { nodeError } from '../errors.ts';
import { write } from '../host.ts';
import { native } from '../native.ts';
import { hide, type AnyFunction } from '../plumbing.ts';
import { format, formatWithOptions, inspect } from './util/inspect.ts';
import { table } from './util/table.ts';

type Side = 'stdout' | 'stderr';
type Sink = Pick<NodeJS.WriteStream, 'write'> & Partial<NodeJS.WriteStream>;

interface Options extends Record<Side, Sink> {
  ignoreErrors?: boolean;
  colorMode?: boolean | 'auto';
  inspectOptions?: InspectOptions | Map<Sink, InspectOptions>;
  groupIndentation?: number;
}

const STATE = Symbol('state');

interface Instance extends Console {
  _stdout: Sink;
  _stderr: Sink;
  _times: Map<string, number>;
  [STATE]: Omit<Options, Side> & { indent: string; counts: Map<string, number> };
}

/** Streams are loaded only for a program that touches `process.stdout`, or gives the console another. */
function sinkOf(owner: Instance, side: Side): Sink {
  const isLazy = (holder: object, key: string) => Object.getOwnPropertyDescriptor(holder, key)?.get;
  const untouched = isLazy(owner, `_${side}`) && isLazy(process, side);
  return untouched ? { write: (text) => (write(side, text as string), true) } : owner[`_${side}`];
}

function inspectOptionsFor(owner: Instance, side: Side) {
  const { colorMode = 'auto', inspectOptions } = owner[STATE];
  const sink = sinkOf(owner, side);
  const colors = colorMode === 'auto' ? Boolean(sink.isTTY) && (sink.getColorDepth?.() ?? 4) > 2 : colorMode;
  return {
    ...(colors && { colors }),
    ...(inspectOptions instanceof Map ? inspectOptions.get(sink) : inspectOptions),
  };
}

const ignore = () => {};

function print(owner: Instance, side: Side, text: string) {
  const { indent, ignoreErrors = true } = owner[STATE];
  const sink = sinkOf(owner, side);
  const lines = `${indent}${text.replaceAll('\n', `\n${indent}`)}\n`;
  if (!ignoreErrors) return void sink.write(lines);
  try {
    sink.write(lines, (error) => error && !sink.listenerCount?.('error') && sink.once?.('error', ignore));
  } catch (error) {
    // A full stack is the program's own fault, and hiding it would hide an endless recursion.
    if (error instanceof RangeError && /call stack/.test(error.message)) throw error;
  }
}

const printer = (side: Side) =>
  function (this: Instance, ...args: unknown[]) {
    print(this, side, formatWithOptions(inspectOptionsFor(this, side), ...args));
  };

function duration(ms: number) {
  if (ms < 60_000) return ms < 1000 ? `${+ms.toFixed(3)}ms` : `${(ms / 1000).toFixed(3)}s`;
  const clock = new Date(ms).toISOString().slice(11, -1);
  return ms < 3_600_000
    ? `${clock.replace(/^00:0?/, '')} (m:ss.mmm)`
    : `${clock.replace(/^0/, '')} (h:mm:ss.mmm)`;
}

function logTime(owner: Instance, method: string, label: string, data: unknown[]) {
  const started = owner._times.get(label);
  if (started === undefined) process.emitWarning(`No such label '${label}' for console.${method}()`);
  else owner.log('%s: %s', label, duration(native.now() - started), ...data);
}

function group(this: Instance, ...label: unknown[]) {
  if (label.length) this.log(...label);
  this[STATE].indent += ' '.repeat(this[STATE].groupIndentation ?? 2);
}

const [log, error] = [printer('stdout'), printer('stderr')];
const methods = {
  ...{ log, info: log, debug: log, dirxml: log, warn: error, error, group, groupCollapsed: group },
  groupEnd() {
    this[STATE].indent = this[STATE].indent.slice(this[STATE].groupIndentation ?? 2);
  },
  dir(value: unknown, options?: InspectOptions) {
    print(
      this,
      'stdout',
      inspect(value, { customInspect: false, ...inspectOptionsFor(this, 'stdout'), ...options }),
    );
  },
  table(data: unknown, only?: string[]) {
    if (only !== undefined) checkArray('properties', only);
    this.log(typeof data === 'object' && data ? table(data, only) : data);
  },
  trace(...args: unknown[]) {
    this.error(Object.assign(new Error(format(...args)), { name: 'Trace' }).stack);
  },
  assert(value: unknown, ...args: unknown[]) {
    if (value) return;
    this.warn(
      typeof args[0] === 'string' ? `Assertion failed: ${args.shift()}` : 'Assertion failed',
      ...args,
    );
  },
  count(label = 'default') {
    const { counts } = this[STATE];
    counts.set(`${label}`, (counts.get(`${label}`) ?? 0) + 1);
    this.log(`${label}: ${counts.get(`${label}`)}`);
  },
  countReset(label = 'default') {
    if (!this[STATE].counts.delete(`${label}`)) process.emitWarning(`Count for '${label}' does not exist`);
  },
  time(label = 'default') {
    if (this._times.has(`${label}`))
      process.emitWarning(`Label '${label}' already exists for console.time()`);
    else this._times.set(`${label}`, native.now());
  },
  timeLog(label = 'default', ...data: unknown[]) {
    logTime(this, 'timeLog', `${label}`, data);
  },
  timeEnd(label = 'default') {
    logTime(this, 'timeEnd', `${label}`, []);
    this._times.delete(`${label}`);
  },
  clear() {
    const sink = sinkOf(this, 'stdout');
    if (sink.isTTY) sink.write('\x1b[1;1H\x1b[0J');
  },
} satisfies ThisType<Instance> & Record<string, unknown>;

/** Each console has its own bound methods, so that `console.log` can be passed around. */
function setUp(owner: object, source: Record<string, AnyFunction>, options: Omit<Options, Side>) {
  hide(owner, STATE, { ...options, indent: '', counts: new Map() });
  hide(owner, '_times', new Map());
  hide(owner, Symbol.toStringTag, 'console');
  for (const name of Object.keys(methods)) {
    const method = source[name]!;
    Object.assign(owner, { [name]: (...args: unknown[]) => Reflect.apply(method, owner, args) });
  }
}

function Console(this: object, first: Sink | Options, second?: Sink, ignoreErrors?: boolean): object {
  if (!new.target) return Reflect.construct(Console, [first, second, ignoreErrors]);
  const options = (
    !first || 'write' in first ? { stdout: first, stderr: second, ignoreErrors } : first
  ) as Options;
  const { stdout, stderr = stdout, colorMode, inspectOptions, groupIndentation } = options;
  for (const [side, sink] of Object.entries({ stdout, stderr })) {
    if (typeof sink?.write !== 'function')
      throw nodeError(
        'ERR_CONSOLE_WRITABLE_STREAM',
        `Console expects a writable stream instance for ${side}`,
        TypeError,
      );
    hide(this, `_${side}`, sink);
  }
  if (colorMode !== undefined) checkOneOf('colorMode', colorMode, ['auto', true, false]);
  if (groupIndentation !== undefined) checkInteger('groupIndentation', groupIndentation, 0, 1000);
  if (inspectOptions !== undefined) checkObject('options.inspectOptions', inspectOptions);
  if (colorMode !== undefined && (inspectOptions as InspectOptions)?.colors !== undefined) {
    const message =
      'Option "options.inspectOptions.color" cannot be used in combination with option "colorMode"';
    throw nodeError('ERR_INCOMPATIBLE_OPTION_PAIR', message, TypeError);
  }
  setUp(this, this as Record<string, AnyFunction>, options);
  return this;
}
Object.assign(Console.prototype, methods);
hide(Console, Symbol.hasInstance, (value: unknown) => STATE in Object(value));

const console = Object.create({}) as object;
setUp(console, methods, {});
for (const side of ['stdout', 'stderr'] as const)
  Object.defineProperty(console, `_${side}`, {
    get: () => process[side],
    set: (sink: Sink) => hide(console, `_${side}`, sink),
    configurable: true,
  });

export default Object.assign(console, {
  Console,
  // These act only on an attached inspector.
  ...{ profile() {}, profileEnd() {}, timeStamp() {} },
  createTask: () => ({ run: (task: () => unknown) => task() }),
});
