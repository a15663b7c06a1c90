import process from 'node:process';
import type { InspectOptions } from 'node:util';
import { write } from '../host.ts';
import { native } from '../native.ts';
import { callable, hide } from '../plumbing.ts';
import { format, inspect } from './util/inspect.ts';
import { table } from './util/table.ts';

interface Sink {
  write(text: string): unknown;
}

function methodsFor(stdout: Sink, stderr: Sink) {
  const counts = new Map<string, number>();
  const started = new Map<string, number>();
  let indent = '';
  const print = (sink: Sink, text: string) =>
    void sink.write(`${indent}${text.replaceAll('\n', `\n${indent}`)}\n`);
  const log = (...args: unknown[]) => print(stdout, format(...args));
  const error = (...args: unknown[]) => print(stderr, format(...args));

  function group(...label: unknown[]) {
    if (label.length) log(...label);
    indent += '  ';
  }
  function timeLog(label = 'default', ...data: unknown[]) {
    if (started.has(label)) log('%s: %sms', label, +(native.now() - started.get(label)!).toFixed(3), ...data);
  }
  return {
    ...{ log, info: log, debug: log, dirxml: log, error, warn: error, group, groupCollapsed: group, timeLog },
    groupEnd: () => void (indent = indent.slice(2)),
    dir: (value: unknown, options?: InspectOptions) =>
      print(stdout, inspect(value, { customInspect: false, ...options })),
    table: (data: unknown, only?: string[]) =>
      typeof data === 'object' && data ? print(stdout, table(data, only)) : log(data),
    trace: (...args: unknown[]) => error(Object.assign(new Error(format(...args)), { name: 'Trace' }).stack),
    assert(value: unknown, ...args: unknown[]) {
      if (!value) error(args.length ? `Assertion failed: ${format(...args)}` : 'Assertion failed');
    },
    count(label = 'default') {
      counts.set(label, (counts.get(label) ?? 0) + 1);
      log(`${label}: ${counts.get(label)}`);
    },
    countReset: (label = 'default') => void counts.delete(label),
    time: (label = 'default') => void started.set(label, native.now()),
    timeEnd: (label = 'default') => void (timeLog(label), started.delete(label)),
    // These act only on a terminal or an attached inspector.
    ...{ clear() {}, profile() {}, profileEnd() {}, timeStamp() {} },
    createTask: () => ({ run: (task: () => unknown) => task() }),
  };
}

class Console {
  constructor(first: Sink | { stdout: Sink; stderr?: Sink }, second?: Sink) {
    const { stdout, stderr = stdout } = 'write' in first ? { stdout: first, stderr: second } : first;
    Object.assign(this, methodsFor(stdout, stderr));
  }
}

/** Streams are loaded only for a program that touches `process.stdout`, and it may have replaced `write`. */
const standard = (name: 'stdout' | 'stderr'): Sink => ({
  write: (text) =>
    Object.getOwnPropertyDescriptor(process, name)?.get ? write(name, text) : process[name].write(text),
});

const console = Object.assign(new Console(standard('stdout'), standard('stderr')), {
  Console: callable(Console),
});
hide(console, Symbol.toStringTag, 'console');
for (const name of ['stdout', 'stderr'] as const)
  Object.defineProperty(console, `_${name}`, { get: () => process[name], set() {} });

export default console;
