import { context, inContext } from '../async-context.ts';
import { need } from '../host.ts';
import type { AnyFunction } from '../plumbing.ts';

class AsyncResource {
  readonly #stores = context.current;

  static bind = (work: AnyFunction, _type?: string, self?: unknown) => new AsyncResource().bind(work, self);

  runInAsyncScope(work: AnyFunction, self?: unknown, ...args: unknown[]) {
    return inContext(this.#stores, () => work.apply(self, args));
  }
  bind(work: AnyFunction, self?: unknown) {
    const stores = this.#stores;
    return function (this: unknown, ...args: unknown[]) {
      return inContext(stores, () => work.apply(self ?? this, args));
    };
  }
  emitDestroy() {
    return this;
  }
  asyncId() {
    return 0;
  }
  triggerAsyncId() {
    return 0;
  }
}

class AsyncLocalStorage {
  readonly #fallback: unknown;

  static bind = AsyncResource.bind;
  static snapshot = () => AsyncResource.bind((work: AnyFunction, ...args: unknown[]) => work(...args));

  constructor(options?: { defaultValue?: unknown }) {
    this.#fallback = options?.defaultValue;
  }

  #with(store: unknown) {
    need('async-context');
    return new Map(context.current).set(this, store);
  }
  getStore() {
    return context.current.has(this) ? context.current.get(this) : this.#fallback;
  }
  run(store: unknown, work: AnyFunction, ...args: unknown[]) {
    return inContext(this.#with(store), () => work(...args));
  }
  exit(work: AnyFunction, ...args: unknown[]) {
    return this.run(undefined, work, ...args);
  }
  enterWith(store: unknown) {
    context.current = this.#with(store);
  }
  disable() {
    context.current.delete(this);
  }
}

// Without a hook, Node does not number its promises either.
export default { AsyncLocalStorage, AsyncResource, executionAsyncId: () => 0, triggerAsyncId: () => 0 };
