import { missing } from '../../gaps.ts';
import type { AnyFunction } from '../../plumbing.ts';

export function createMocks() {
  const restorers: (() => void)[] = [];

  function fn(original: AnyFunction = () => {}, replacement?: AnyFunction | object, putBack = () => {}) {
    const calls: object[] = [];
    const once = new Map<number, AnyFunction>();
    let implementation = typeof replacement === 'function' ? (replacement as AnyFunction) : original;
    const mock = {
      get calls() {
        return [...calls];
      },
      callCount: () => calls.length,
      resetCalls: () => void calls.splice(0),
      mockImplementation: (next: AnyFunction) => void (implementation = next),
      mockImplementationOnce: (next: AnyFunction, onCall = calls.length) => void once.set(onCall, next),
      restore: () => void ((implementation = original), putBack()),
    };
    restorers.push(mock.restore);
    return new Proxy(original, {
      get: (target, key) => (key === 'mock' ? mock : Reflect.get(target, key)),
      apply(_target, self: unknown, args: unknown[]) {
        const call = {
          arguments: args,
          error: undefined as unknown,
          result: undefined as unknown,
          target: undefined,
          this: self,
        };
        try {
          return (call.result = (once.get(calls.length) ?? implementation).apply(self, args));
        } catch (error) {
          throw (call.error = error);
        } finally {
          calls.push(call);
        }
      },
    });
  }

  function method(owner: Record<string, AnyFunction>, name: string, replacement?: AnyFunction) {
    const original = owner[name]!;
    return (owner[name] = fn(original, replacement, () => void (owner[name] = original)));
  }

  const restoreAll = () => restorers.toReversed().forEach((restore) => restore());
  return {
    ...{ fn, method, restoreAll, reset: restoreAll },
    ...Object.fromEntries(
      ['getter', 'setter', 'property', 'module'].map((name) => [name, missing(`test.mock.${name}`)]),
    ),
    timers: { enable: missing('test.mock.timers') },
  };
}
