import { checkFunction, invalidThis, missingArguments, nativeError, nodeError } from '../errors.ts';
import { hide, type AnyFunction } from '../plumbing.ts';
import { guardConstructor } from './errors.ts';

// The browser's URL classes refuse the same arguments as Node's, but their errors have no code.

/** `parameters` are the required ones. The browser would convert them too, but words a failure differently. */
function guardMethod(owner: object, name: string, parameters: string[], Class?: typeof URLSearchParams) {
  const original = Reflect.get(owner, name) as AnyFunction;
  const { [name]: guarded } = {
    [name](...args: unknown[]) {
      if (Class && !(this instanceof Class)) throw invalidThis(Class.name);
      if (args.length < parameters.length) throw missingArguments(...parameters);
      if (name === 'forEach') checkFunction('callback', args[0]);
      return original.apply(
        this,
        args.map((value, at) => (at < parameters.length ? `${value}` : value)),
      );
    },
  };
  Object.assign(owner, { [name]: Object.defineProperty(guarded, 'length', { value: original.length }) });
}

const isIterable = (value: unknown): value is Iterable<unknown> =>
  Object(value) === value && typeof (value as [])[Symbol.iterator] === 'function';

function queryFrom(given: unknown) {
  if (Object(given) !== given) return `${given ?? ''}`;
  if (((given as [])[Symbol.iterator] ?? undefined) === undefined) {
    const record = given as Record<string | symbol, unknown>;
    const keys = Reflect.ownKeys(record).filter((key) =>
      Object.prototype.propertyIsEnumerable.call(record, key),
    );
    return keys.map((key) => [`${key as string}`, `${record[key]}`]);
  }
  if (!isIterable(given)) throw nodeError('ERR_ARG_NOT_ITERABLE', 'Query pairs must be iterable', TypeError);
  return Array.from(given, (pair) => {
    const parts = isIterable(pair) ? Array.from(pair, (part) => `${part}`) : [];
    if (parts.length === 2) return parts;
    throw nodeError(
      'ERR_INVALID_TUPLE',
      'Each query pair must be an iterable [name, value] tuple',
      TypeError,
    );
  });
}

const QUERY_METHODS = {
  ...{ append: ['name', 'value'], set: ['name', 'value'] },
  ...{ delete: ['name'], get: ['name'], getAll: ['name'], has: ['name'] },
  ...{ sort: [], forEach: [], keys: [], values: [], entries: [], toString: [] },
};

const { parse } = URL;

const invalidUrl = (input: string, base?: string) =>
  Object.assign(nativeError('ERR_INVALID_URL', 'Invalid URL', TypeError), { input }, base && { base });

/** Chromium escapes a space in a host, which the standard and Node refuse. */
function parseStrictly(input: unknown, base?: unknown) {
  const url = parse(input as string, base as string);
  return url?.hostname.includes('%20') && /^(http|ws|ftp)s?:/.test(url.protocol) ? null : url;
}

export function adaptUrls() {
  Object.assign(URL, {
    parse: (input: unknown, base: unknown = undefined) => parseStrictly(input, base),
    canParse: (input: unknown, base: unknown = undefined) => parseStrictly(input, base) !== null,
  });
  for (const name of ['canParse', 'parse']) guardMethod(URL, name, ['url']);
  guardConstructor(URL, (args, construct) => {
    if (!args.length) throw missingArguments('url');
    const [input, base] = [`${args[0]}`, args[1] === undefined ? undefined : `${args[1]}`];
    if (parseStrictly(input, base)) return construct([input, base]);
    throw invalidUrl(input, base);
  });
  const { origin, href } = Object.getOwnPropertyDescriptors(URL.prototype);
  const accessors = {
    get origin() {
      return origin.get!.call(this).replace(/^file:.*/, 'null');
    },
    get href() {
      return href.get!.call(this);
    },
    set href(given) {
      const input = `${given}`;
      if (!parseStrictly(input)) throw invalidUrl(input);
      href.set!.call(this, input);
    },
  };
  Object.defineProperties(URL.prototype, Object.getOwnPropertyDescriptors(accessors));

  const { prototype } = URLSearchParams;
  for (const [name, parameters] of Object.entries(QUERY_METHODS))
    guardMethod(prototype, name, parameters, URLSearchParams);
  hide(prototype, Symbol.iterator, prototype.entries);
  const iterators = Object.getPrototypeOf(new URLSearchParams().keys()) as Iterator<string>;
  const { next } = iterators;
  iterators.next = function () {
    if (!Object.prototype.isPrototypeOf.call(iterators, this)) throw invalidThis('URLSearchParamsIterator');
    return next.call(this);
  };
  guardConstructor(URLSearchParams, ([given], construct) => construct([queryFrom(given)]));
}
