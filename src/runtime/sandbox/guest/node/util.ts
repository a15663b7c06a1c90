import { checkBoolean, checkNumber, checkOneOf, checkSignal, checkString } from '../checks.ts';
import { invalidType, outOfRange } from '../errors.ts';
import { host } from '../host.ts';
import type { AnyFunction } from '../plumbing.ts';
import { SYSTEM_ERRORS } from '../system-errors.ts';
import { onAbort } from '../web/event-targets.ts';
import { deepEqual } from './util/deep-equal.ts';
import { callbackify, deprecate, inherits, promisify } from './util/functions.ts';
import { format, formatWithOptions, inspect, stripVTControlCharacters } from './util/inspect.ts';
import { MIMEParams, MIMEType } from './util/mime.ts';
import { types } from './util/types.ts';

const rare =
  (name: string) =>
  (...args: unknown[]) =>
    host.builtin<Record<string, AnyFunction>>('util/rare')[name]!(...args);

function showsColors(stream?: Partial<NodeJS.WriteStream & WritableStream>) {
  if (stream !== undefined && !stream?.on && !stream?.getWriter && !(stream instanceof ReadableStream))
    throw invalidType('stream', 'an instance of ReadableStream, WritableStream, or Stream', stream);
  const { FORCE_COLOR, NO_COLOR, NODE_DISABLE_COLORS } = { ...process.env };
  if (FORCE_COLOR !== undefined) return ['1', '2', '3', 'true', ''].includes(FORCE_COLOR);
  return Boolean((stream as NodeJS.WriteStream)?.isTTY) && !NO_COLOR && !NODE_DISABLE_COLORS;
}

/** Output here is never a terminal, so text is styled only when the caller insists. */
function styleText(
  styles: string | string[],
  text: string,
  options: { validateStream?: boolean; stream?: object } = {},
) {
  const { validateStream = true, stream } = options;
  checkString('text', text);
  checkBoolean('options.validateStream', validateStream);
  const isStyled = !validateStream || showsColors(stream);
  return [styles].flat().reduceRight((styled, style) => {
    if (style === 'none') return styled;
    checkOneOf('format', style, Object.getOwnPropertyNames(inspect.colors));
    const [open, close] = inspect.colors[style]!.map((code) => `\x1b[${code}m`) as [string, string];
    // An inner style's end would end this one too. Bold and dim share theirs, so it has to stay.
    const resumed = styled.replace(
      new RegExp(`${close.replace('[', '\\[')}(?!$)`, 'g'),
      close === '\x1b[22m' ? close + open : open,
    );
    return isStyled ? open + resumed + close : styled;
  }, text);
}

function parseEnv(text: string) {
  checkString('content', text);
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

function systemErrorOf(errno: number) {
  checkNumber('err', errno);
  if (errno >= 0 || !Number.isSafeInteger(errno)) throw outOfRange('err', 'a negative integer', errno);
  const unknown = `Unknown system error ${errno}`;
  return getSystemErrorMap().get(errno) ?? [unknown, unknown];
}

async function aborted(signal: AbortSignal, resource: object) {
  checkSignal('signal', signal ?? null);
  if (Object(resource) !== resource) throw invalidType('resource', 'of type object', resource);
  if (!signal.aborted) await new Promise((resolve) => onAbort(signal, resolve));
}

export default {
  ...{ format, formatWithOptions, inspect, stripVTControlCharacters, styleText, types, parseEnv, aborted },
  ...{ promisify, callbackify, deprecate, inherits, debuglog, debug: debuglog, getSystemErrorMap },
  ...{ TextDecoder, TextEncoder, MIMEType, MIMEParams, isArray: Array.isArray, _extend: Object.assign },
  parseArgs: rare('parseArgs'),
  diff: rare('diff'),
  isDeepStrictEqual: (a: unknown, b: unknown, skipPrototype?: boolean) =>
    deepEqual(a, b, skipPrototype ? 'shape' : 'strict'),
  toUSVString: (text: unknown) => `${text}`.toWellFormed(),
  getSystemErrorName: (errno: number) => systemErrorOf(errno)[0],
  getSystemErrorMessage: (errno: number) => systemErrorOf(errno)[1],
};
