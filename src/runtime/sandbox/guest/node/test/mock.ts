import { checkFunction, invalidType, invalidValue } from '../../errors.ts';
import type { AnyFunction } from '../../plumbing.ts';
import { mockModule } from './mock-module.ts';
import { createMockTimers } from './mock-timers.ts';

interface Options {
  getter?: boolean;
  setter?: boolean;
  /** After this many calls the original is used. */
  times?: number;
}

/** An implementation and options, of which either may be left out. */
const split = ([first, second]: unknown[]) =>
  (typeof first === 'object' && first ? [undefined, first] : [first, second ?? {}]) as [
    AnyFunction | undefined,
    Options,
  ];

function descriptorOf(owner: object, name: PropertyKey) {
  if (Object(owner) !== owner) throw invalidType('object', 'of type object', owner);
  for (let scope = owner; scope; scope = Object.getPrototypeOf(scope) as object) {
    const descriptor = Object.getOwnPropertyDescriptor(scope, name);
    if (descriptor) return descriptor;
  }
}

function spyOn(
  original: AnyFunction,
  replacement = original,
  { times = Infinity }: Options,
  putBack?: () => void,
) {
  const calls: object[] = [];
  const once = new Map<number, AnyFunction>();
  let implementation = replacement;
  const mock = {
    get calls() {
      return [...calls];
    },
    callCount: () => calls.length,
    resetCalls: () => void calls.splice(0),
    mockImplementation(next: AnyFunction) {
      checkFunction('implementation', next);
      implementation = next;
    },
    mockImplementationOnce(next: AnyFunction, onCall = calls.length) {
      checkFunction('implementation', next);
      once.set(onCall, next);
    },
    restore: () => (putBack ? putBack() : void (implementation = original)),
  };
  function record(args: unknown[], self: unknown, target: unknown, invoke: (work: AnyFunction) => unknown) {
    const work = once.get(calls.length) ?? implementation;
    once.delete(calls.length);
    if (calls.length + 1 === times) mock.restore();
    let result, error;
    try {
      return (result = invoke(work));
    } catch (thrown) {
      throw (error = thrown);
    } finally {
      const call = {
        arguments: args,
        error,
        result,
        stack: new Error(),
        target,
        this: target ? result : self,
      };
      calls.push(Object.assign(Object.create(null), call));
    }
  }
  const spy = new Proxy(original, {
    get: (target, key, receiver) => (key === 'mock' ? mock : Reflect.get(target, key, receiver)),
    apply: (_target, self: unknown, args) => record(args, self, undefined, (work) => work.apply(self, args)),
    construct: (target, args, made) =>
      record(args, undefined, target, (work) => Reflect.construct(work, args, made)) as object,
  });
  return { spy, mock };
}

function spyOnProperty(owner: object, name: PropertyKey, given: unknown[]) {
  const descriptor = descriptorOf(owner, name);
  if (!descriptor) throw invalidValue('propertyName', name, 'is not a property of the object');
  const accesses: object[] = [];
  const once = new Map<number, unknown>();
  let value: unknown = given.length ? given[0] : Reflect.get(owner, name);
  function access(type: 'get' | 'set', usual: unknown) {
    const used = once.has(accesses.length) ? once.get(accesses.length) : usual;
    accesses.push(Object.assign(Object.create(null), { type, value: used, stack: new Error() }));
    return used;
  }
  const set = (next: unknown) => void (value = access('set', next));
  const { configurable, enumerable } = descriptor;
  Object.defineProperty(owner, name, { configurable, enumerable, get: () => access('get', value), set });
  const mock = {
    get accesses() {
      return [...accesses];
    },
    accessCount: () => accesses.length,
    resetAccesses: () => void accesses.splice(0),
    mockImplementation: set,
    mockImplementationOnce: (next: unknown, onAccess = accesses.length) => void once.set(onAccess, next),
    restore: () => void Object.defineProperty(owner, name, descriptor),
  };
  return {
    mock,
    spy: new Proxy(owner, { get: (target, key) => (key === 'mock' ? mock : Reflect.get(target, key)) }),
  };
}

/** Node's `MockTracker`. */
export function createMocks() {
  const tracked: { restore(): void }[] = [];
  const track = <T>({ spy, mock }: { spy: T; mock: (typeof tracked)[number] }) => (tracked.push(mock), spy);
  const timers = createMockTimers();

  function fn(...args: unknown[]) {
    const [original = function () {}, ...rest] =
      typeof args[0] === 'object' && args[0] ? [undefined, ...args] : args;
    checkFunction('original', original);
    return track(spyOn(original as AnyFunction, ...split(rest)));
  }

  function method(owner: object, name: PropertyKey, ...rest: unknown[]) {
    const [replacement, options] = split(rest);
    const part = options.getter ? 'get' : options.setter ? 'set' : 'value';
    // Some members of the sandbox's built-ins become plain values only when they are first read.
    if (part === 'value') void Object(owner)[name];
    const descriptor = descriptorOf(owner, name) ?? {};
    const original: unknown = descriptor[part];
    if (typeof original !== 'function') throw invalidValue('methodName', original, 'must be a method');
    const putBack = () => void Object.defineProperty(owner, name, descriptor);
    const spy = track(spyOn(original as AnyFunction, replacement, options, putBack));
    Object.defineProperty(owner, name, { ...descriptor, [part]: spy });
    return spy;
  }

  const accessor =
    (kind: 'getter' | 'setter') =>
    (owner: object, name: PropertyKey, ...rest: unknown[]) => {
      const [replacement, options] = split(rest);
      return method(owner, name, replacement, { ...options, [kind]: true });
    };

  const restoreAll = () => tracked.toReversed().forEach((mock) => mock.restore());
  return {
    ...{ fn, method, getter: accessor('getter'), setter: accessor('setter'), timers, restoreAll },
    property: (owner: object, name: PropertyKey, ...value: unknown[]) =>
      track(spyOnProperty(owner, name, value)),
    module(...args: Parameters<typeof mockModule>) {
      const mock = mockModule(...args);
      return track({ spy: mock, mock });
    },
    reset() {
      restoreAll();
      timers.reset();
      tracked.length = 0;
    },
  };
}
