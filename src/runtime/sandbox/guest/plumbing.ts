// eslint-disable-next-line @typescript-eslint/no-explicit-any -- these forward whatever a program passes
export type AnyFunction = (...args: any[]) => any;

export const inspectCustom = Symbol.for('nodejs.util.inspect.custom');
export const promisifyCustom = Symbol.for('nodejs.util.promisify.custom');

export const hide = (target: object, key: PropertyKey, value: unknown) =>
  void Object.defineProperty(target, key, { value, writable: true, configurable: true, enumerable: false });

/** A property that is computed on first use and can be assigned like any other. */
export function defineLazy(target: object, key: PropertyKey, load: () => unknown, enumerable = true) {
  const settle = (value: unknown) => {
    Object.defineProperty(target, key, { value, writable: true, configurable: true, enumerable });
    return value;
  };
  Object.defineProperty(target, key, {
    get: () => settle(load()),
    set: settle,
    configurable: true,
    enumerable,
  });
}

/** Node's older classes may be called without `new`, or on an object that is already being built. */
export function callable<T extends new (...args: never[]) => object>(Class: T): T {
  const proxy = new Proxy(Class, {
    apply(_target, self: unknown, args: never[]) {
      if (!(self instanceof Class)) return new Class(...args);
      Object.defineProperties(self, Object.getOwnPropertyDescriptors(new Class(...args)));
      return self;
    },
  });
  hide(Class.prototype, 'constructor', proxy);
  return proxy;
}

/** Splits off the callback that may end a list of arguments. */
export function popCallback(args: unknown[]) {
  while (args.length && args.at(-1) === undefined) args.pop();
  return typeof args.at(-1) === 'function' ? (args.pop() as AnyFunction) : undefined;
}
