import { checkInteger, MAX_UINT32 } from '../../checks.ts';
import { invalidValue, nodeError } from '../../errors.ts';
import { lifetime } from '../../lifetime.ts';
import type { AnyFunction } from '../../plumbing.ts';
import { deprecated } from '../../warnings.ts';
import { AssertionError } from './assertion-error.ts';

interface Tracked {
  operator: string;
  expected: number;
  stack: Error;
  calls: object[];
}

export class CallTracker {
  readonly #tracked = new Map<AnyFunction, Tracked>();

  constructor() {
    deprecated('DEP0173', 'assert.CallTracker is deprecated.');
  }

  #find(wrapper: AnyFunction) {
    const tracked = this.#tracked.get(wrapper);
    if (!tracked) throw invalidValue('tracked', wrapper, 'is not a tracked function');
    return tracked;
  }
  calls(work: AnyFunction | number = () => {}, expected = 1): AnyFunction {
    if (lifetime.exiting)
      throw nodeError('ERR_UNAVAILABLE_DURING_EXIT', 'Cannot call function in process exit handler');
    if (typeof work === 'number') return this.calls(undefined, work);
    checkInteger('expected', expected, 1, MAX_UINT32);
    const tracked: Tracked = { operator: work.name || 'calls', expected, stack: new Error(), calls: [] };
    const wrapper = new Proxy(work, {
      apply(target, thisArg, args) {
        tracked.calls.push(Object.freeze({ thisArg, arguments: Object.freeze([...args]) }));
        return Reflect.apply(target, thisArg, args);
      },
    });
    this.#tracked.set(wrapper, tracked);
    return wrapper;
  }
  getCalls(wrapper: AnyFunction) {
    return Object.freeze([...this.#find(wrapper).calls]);
  }
  reset(wrapper?: AnyFunction) {
    for (const tracked of wrapper === undefined ? this.#tracked.values() : [this.#find(wrapper)])
      tracked.calls = [];
  }
  report() {
    return [...this.#tracked.values()].flatMap(({ operator, expected, stack, calls: { length: actual } }) => {
      const message = `Expected the ${operator} function to be executed ${expected} time(s) but was executed ${actual} time(s).`;
      return actual === expected ? [] : [{ message, actual, expected, operator, stack }];
    });
  }
  verify() {
    const [first, second] = this.report();
    if (!first) return;
    throw new AssertionError({
      message: second ? 'Functions were not called the expected number of times' : first.message,
    });
  }
}
