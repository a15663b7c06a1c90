import { checkString } from '../../checks.ts';
import { checkFunction, invalidType, nodeError } from '../../errors.ts';
import { nextTick } from '../../event-loop.ts';
import { hide, promisifyCustom, type AnyFunction } from '../../plumbing.ts';
import { deprecated } from '../../warnings.ts';
import { types } from './types.ts';

/** Gives a wrapper the name and properties of what it wraps. */
function resembling(original: AnyFunction, wrapper: AnyFunction) {
  const {
    prototype: _prototype,
    arguments: _arguments,
    caller: _caller,
    ...own
  } = Object.getOwnPropertyDescriptors(original);
  return Object.defineProperties(wrapper, own);
}

export function promisify(original: AnyFunction & { [promisifyCustom]?: AnyFunction }) {
  checkFunction('original', original);
  const custom = original[promisifyCustom];
  if (custom) {
    checkFunction('util.promisify.custom', custom);
    hide(custom, promisifyCustom, custom);
    return custom;
  }
  function promised(this: unknown, ...args: unknown[]) {
    return new Promise((resolve, reject) => {
      const result = original.call(this, ...args, (error: unknown, value: unknown) =>
        error ? reject(error) : resolve(value),
      );
      if (!types.isPromise(result)) return;
      const message = 'Calling promisify on a function that returns a Promise is likely a mistake.';
      process.emitWarning(message, 'DeprecationWarning', 'DEP0174');
    });
  }
  hide(promised, promisifyCustom, promised);
  return resembling(original, Object.setPrototypeOf(promised, Object.getPrototypeOf(original)));
}
promisify.custom = promisifyCustom;

export function callbackify(original: AnyFunction) {
  checkFunction('original', original);
  const falsy = (reason: unknown) =>
    Object.assign(nodeError('ERR_FALSY_VALUE_REJECTION', 'Promise was rejected with falsy value'), {
      reason,
    });
  function callbackified(this: unknown, ...args: unknown[]) {
    checkFunction('last argument', args.at(-1));
    const callback = (args.pop() as AnyFunction).bind(this);
    original.apply(this, args).then(
      (value: unknown) => nextTick(callback, null, value),
      (error: unknown) => nextTick(callback, error || falsy(error)),
    );
  }
  return Object.defineProperties(resembling(original, callbackified), {
    length: { value: original.length + 1 },
    name: { value: `${original.name}Callbackified` },
  });
}

export function deprecate(original: AnyFunction, message: string, code?: string) {
  if (code !== undefined) checkString('code', code);
  let warned = false;
  function wrapper(this: unknown, ...args: unknown[]) {
    if (code) deprecated(code, message);
    else if (!warned) process.emitWarning(message, 'DeprecationWarning');
    warned = true;
    return new.target ? Reflect.construct(original, args, new.target) : Reflect.apply(original, this, args);
  }
  if (original.prototype) wrapper.prototype = original.prototype;
  Object.defineProperties(wrapper, { length: { value: original.length }, name: { value: 'deprecated' } });
  return Object.setPrototypeOf(wrapper, original) as AnyFunction;
}

export function inherits(Class?: AnyFunction, Parent?: AnyFunction) {
  if (!Class) throw invalidType('ctor', 'of type function', Class);
  if (!Parent) throw invalidType('superCtor', 'of type function', Parent);
  if (Parent.prototype === undefined) throw invalidType('superCtor.prototype', 'of type object', undefined);
  hide(Class, 'super_', Parent);
  Object.setPrototypeOf(Class.prototype, Parent.prototype);
}
