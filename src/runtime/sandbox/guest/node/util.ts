import { parseArgs } from '@pkgjs/parseargs';
import { MIMEParams, MIMEType } from 'unenv/node/util';
import { checkFunction, invalidType, invalidValue, nodeError } from '../errors.ts';
import { nextTick } from '../event-loop.ts';
import { hide, promisifyCustom, type AnyFunction } from '../plumbing.ts';
import { SYSTEM_ERRORS } from '../system-errors.ts';
import { deepEqual } from './util/deep-equal.ts';
import { format, formatWithOptions, inspect, stripVTControlCharacters } from './util/inspect.ts';
import { types } from './util/types.ts';

function promisify(original: AnyFunction & { [promisifyCustom]?: AnyFunction }) {
  checkFunction('original', original);
  if (original[promisifyCustom]) return original[promisifyCustom];
  function promised(this: unknown, ...args: unknown[]) {
    return new Promise((resolve, reject) => {
      original.call(this, ...args, (error: unknown, value: unknown) =>
        error ? reject(error) : resolve(value),
      );
    });
  }
  hide(promised, promisifyCustom, promised);
  const {
    prototype: _prototype,
    arguments: _arguments,
    caller: _caller,
    ...own
  } = Object.getOwnPropertyDescriptors(original);
  return Object.defineProperties(promised, own);
}

function callbackify(original: AnyFunction) {
  checkFunction('original', original);
  return function (this: unknown, ...args: unknown[]) {
    const callback = (args.pop() as AnyFunction).bind(this);
    const falsy = (reason: unknown) =>
      Object.assign(nodeError('ERR_FALSY_VALUE_REJECTION', 'Promise was rejected with falsy value'), {
        reason,
      });
    original.apply(this, args).then(
      (value: unknown) => nextTick(callback, null, value),
      (error: unknown) => nextTick(callback, error || falsy(error)),
    );
  };
}

function deprecate(original: AnyFunction, message: string, code?: string) {
  let warned = false;
  function warn() {
    if (!warned) process.emitWarning(message, 'DeprecationWarning', code);
    warned = true;
  }
  return new Proxy(original, {
    apply: (...call) => (warn(), Reflect.apply(...call)),
    construct: (...call) => (warn(), Reflect.construct(...call) as object),
  });
}

function inherits(Class: AnyFunction, Parent?: AnyFunction) {
  if (!Parent?.prototype) throw invalidType('superCtor', 'of type function', Parent);
  hide(Class, 'super_', Parent);
  Object.setPrototypeOf(Class.prototype, Parent.prototype);
}

/** Output here is never a terminal, so text is styled only when the caller insists. */
function styleText(styles: string | string[], text: string, { validateStream = true } = {}) {
  return [styles].flat().reduceRight((styled, style) => {
    const codes = inspect.colors[style];
    if (!codes && style !== 'none') throw invalidValue('format', style, 'must be one of the known styles');
    const forced = ['1', '2', '3', 'true', ''].includes(process.env.FORCE_COLOR!);
    return codes && (forced || !validateStream) ? `\x1b[${codes[0]}m${styled}\x1b[${codes[1]}m` : styled;
  }, text);
}

function parseEnv(text: string) {
  const entries = text.matchAll(
    /^[ \t]*(?:export )?([\w.-]+)[ \t]*=[ \t]*(?:"([^"]*)"|'([^']*)'|`([^`]*)`|([^#\r\n]*))/gm,
  );
  const pairs = [...entries].map(([, name, double, single, back, bare]) => [
    name!,
    double?.replaceAll('\\n', '\n') ?? single ?? back ?? bare!.trim(),
  ]);
  return Object.fromEntries(pairs.sort(([a], [b]) => (a! < b! ? -1 : 1))) as object;
}

function debuglog(section: string) {
  const enabled = (process.env.NODE_DEBUG ?? '').toLowerCase().split(',').includes(section.toLowerCase());
  const log = (...args: unknown[]) =>
    void (enabled && console.error(`${section.toUpperCase()} 1: ${format(...args)}`));
  return Object.assign(log, { enabled });
}

const getSystemErrorMap = () =>
  new Map([...SYSTEM_ERRORS].map(([code, { errno, text }]) => [errno, [code, text]]));

export default {
  ...{ format, formatWithOptions, inspect, stripVTControlCharacters, styleText, types, parseArgs, parseEnv },
  ...{ callbackify, deprecate, inherits, debuglog, debug: debuglog, getSystemErrorMap },
  ...{ TextDecoder, TextEncoder, MIMEType, MIMEParams, isArray: Array.isArray, _extend: Object.assign },
  promisify: Object.assign(promisify, { custom: promisifyCustom }),
  isDeepStrictEqual: (a: unknown, b: unknown) => deepEqual(a, b, 'strict'),
  toUSVString: (text: unknown) => String(text).toWellFormed(),
  getSystemErrorName: (errno: number) =>
    getSystemErrorMap().get(errno)?.[0] ?? `Unknown system error ${errno}`,
  getSystemErrorMessage: (errno: number) =>
    getSystemErrorMap().get(errno)?.[1] ?? `Unknown system error ${errno}`,
  aborted: (signal: AbortSignal) =>
    new Promise((resolve) =>
      signal.aborted ? resolve(undefined) : signal.addEventListener('abort', resolve),
    ),
};
