import { invalidType, missingArguments, nodeError } from '../errors.ts';
import { hide, type AnyFunction } from '../plumbing.ts';

// A browser refuses the same calls as Node, but its errors have no code and begin with the name of the call.

function rewording(
  owner: object,
  name: string,
  reword: (error: Error, args: unknown[], self: unknown) => Error,
) {
  const original = Reflect.get(owner, name) as AnyFunction;
  Object.assign(owner, {
    [name](...args: unknown[]) {
      try {
        return original.apply(this, args);
      } catch (error) {
        throw /^Failed to execute/.test((error as Error)?.message)
          ? reword(error as Error, args, this)
          : error;
      }
    },
  });
}

const withoutPrefix = ({ message, name }: Error) => {
  const text = message.replace(/^.*?': /, '');
  return name === 'TypeError' ? new TypeError(text) : new DOMException(text, name);
};

export function rewordErrors() {
  for (const name of ['atob', 'btoa'])
    rewording(globalThis, name, (error, args) => {
      if (!args.length) return missingArguments('input');
      const isMisshapen =
        name === 'atob' && error.name !== 'TypeError' && /^[a-z\d+/\s]*$/i.test(`${args[0]}`);
      return isMisshapen || error.name === 'TypeError'
        ? withoutPrefix(error)
        : new DOMException('Invalid character', error.name);
    });
  rewording(globalThis, 'structuredClone', (error, args) =>
    args.length ? withoutPrefix(error) : missingArguments('value'),
  );
  rewording(globalThis, 'queueMicrotask', (_error, [callback]) =>
    invalidType('callback', 'of type function', callback),
  );
  rewording(TextDecoder.prototype, 'decode', (error, [input], self) => {
    if (!/not valid/.test(error.message))
      return invalidType('input', 'an instance of ArrayBuffer or ArrayBufferView', input);
    const message = `The encoded data was not valid for encoding ${(self as TextDecoder).encoding}`;
    return nodeError('ERR_ENCODING_INVALID_ENCODED_DATA', message, TypeError);
  });
  guardConstructor(TextDecoder, (args, construct) => {
    try {
      return construct(args);
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      throw nodeError('ERR_ENCODING_NOT_SUPPORTED', `The "${args[0]}" encoding is not supported`, RangeError);
    }
  });
}

/** Replaces a global class with one whose instances `make` makes. */
export function guardConstructor<T extends object>(
  Class: { new (...args: never[]): T; prototype: T },
  make: (args: unknown[], construct: (args: unknown[]) => T) => T,
) {
  const guarded = new Proxy(Class, {
    construct: (target, given, newTarget) =>
      make(given, (args) => Reflect.construct(target, args, newTarget) as T),
  });
  hide(globalThis, Class.name, guarded);
  hide(Class.prototype, 'constructor', guarded);
}
