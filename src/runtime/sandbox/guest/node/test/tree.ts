import { context as stores, inContext } from '../../async-context.ts';
import { native } from '../../native.ts';
import { popCallback, type AnyFunction } from '../../plumbing.ts';
import { timers } from '../../timers.ts';
import { contextOf, HOOKS } from './context.ts';
import { reportTest } from './results.ts';

type Hook = (typeof HOOKS)[number];

export interface Options {
  skip?: boolean | string;
  todo?: boolean | string;
  expectFailure?: unknown;
  timeout?: number;
  plan?: number;
  concurrency?: boolean | number;
}

/** The tests whose bodies or hooks are under way, the innermost last. */
export const running: Node[] = [];

/** A test or a suite. Its children start in the order they were declared, one at a time unless it says otherwise. */
export class Node {
  readonly children: Node[] = [];
  readonly notes: string[] = [];
  readonly ending = new AbortController();
  /** Where it was declared, for a failure that has no place of its own. */
  readonly #declared = new Error();
  readonly #hooks = Object.fromEntries(HOOKS.map((name) => [name, [] as AnyFunction[]])) as Record<
    Hook,
    AnyFunction[]
  >;
  readonly #waiting: (() => Promise<void>)[] = [];
  readonly #active = new Set<Promise<void>>();
  failure?: { error: unknown };
  ms = 0;
  #context?: ReturnType<typeof contextOf>;
  #state: 'declared' | 'open' | 'ended' = 'declared';
  #before: Promise<void> = Promise.resolve();
  #planned?: { count: number; wait?: boolean | number; onMet?: () => void };
  #counted = 0;
  #interrupt?: (error: unknown) => void;

  constructor(
    readonly kind: 'test' | 'suite',
    readonly name: string,
    readonly options: Options = {},
    public body?: AnyFunction,
    readonly parent?: Node,
  ) {
    if (options.plan !== undefined) this.plan(options.plan);
  }

  get context() {
    return (this.#context ??= contextOf(this));
  }

  get names(): string[] {
    return this.parent ? [...this.parent.names, this.name] : [];
  }

  get isTodo(): boolean {
    return Boolean(this.options.todo || this.parent?.isTodo);
  }

  get failed(): boolean {
    return !this.isTodo && (Boolean(this.failure) || this.children.some((child) => child.failed));
  }

  get #concurrency(): number {
    const { concurrency } = this.options;
    if (concurrency === undefined) return this.parent ? this.parent.#concurrency : 1;
    return concurrency === true ? Infinity : concurrency || 1;
  }

  get #timeout(): number | undefined {
    return this.options.timeout ?? (this.parent && this.parent.#timeout);
  }

  /** `args` are a name, options and a body, each of which may be left out. */
  add(kind: Node['kind'], args: unknown[], marks: Options = {}) {
    const body = popCallback(args);
    const name = typeof args[0] === 'string' ? (args.shift() as string) : body?.name || '<anonymous>';
    const child = new Node(kind, name, { ...(args[0] as Options), ...marks }, body, this);
    this.children.push(child);
    const done = new Promise<void>((resolve) => this.#waiting.push(() => child.#run().then(resolve)));
    if (this.#state === 'ended') child.fail('test could not be started because its parent finished');
    this.#startMore();
    return { child, done };
  }

  addHook(hook: Hook, work: AnyFunction) {
    this.#hooks[hook].push(work);
    // In a test that has begun, and at the top of the file, it runs at once.
    if (hook === 'before' && (this.#state === 'open' || !this.parent))
      this.#runBefore(this.#hooks.before.splice(0));
  }

  plan(count: number, wait?: boolean | number) {
    if (this.#planned) throw new Error('cannot set plan more than once');
    this.#planned = { count, wait };
  }

  count() {
    if (this.#planned && ++this.#counted === this.#planned.count) this.#planned.onMet?.();
  }

  /** Fails it for something that happened outside its own call, and stops waiting for that call. */
  fail(error: unknown) {
    this.failure ??= { error };
    this.#interrupt?.(error);
  }

  /** What `work` declares belongs to this. */
  within<T>(work: () => T) {
    return inContext(new Map([...stores.current, [Node, this]]), work);
  }

  open() {
    this.#state = 'open';
    this.#startMore();
  }

  async finish() {
    while (this.#active.size) await Promise.all(this.#active);
    await this.#before;
    await this.#attempt(() => this.#call(this.#hooks.after, this));
  }

  #runBefore(hooks: AnyFunction[]) {
    this.#before = Promise.all([this.#before, this.#attempt(() => this.#call(hooks, this))]).then(() => {});
  }

  #startMore() {
    while (this.#state !== 'declared' && this.#waiting.length && this.#active.size < this.#concurrency) {
      const work = this.#before.then(this.#waiting.shift()).then(() => {
        this.#active.delete(work);
        this.#startMore();
      });
      this.#active.add(work);
    }
  }

  async #attempt(work: () => Promise<unknown>) {
    try {
      await work();
    } catch (error) {
      this.failure ??= { error };
    }
  }

  async #call(hooks: AnyFunction[], node: Node) {
    for (const work of hooks) await node.#invoke(work);
  }

  #invoke(work: AnyFunction | undefined, timeout?: number) {
    let timer: unknown;
    running.push(this);
    return new Promise((resolve, reject) => {
      const { context } = this;
      this.#interrupt = reject;
      if (timeout && timeout < Infinity)
        timer = timers.setTimeout(reject, timeout, `test timed out after ${timeout}ms`);
      const call = (...more: unknown[]) => this.within(() => work?.call(context, context, ...more));
      if (work?.length !== 2) return void Promise.resolve(call()).then(resolve, reject);
      const done = (error: unknown) =>
        native.queueMicrotask(() => (error ? reject(error) : resolve(undefined)));
      if (call(done) instanceof Promise) reject('passed a callback but also returned a Promise');
    }).finally(() => {
      timers.clearTimeout(timer);
      running.splice(running.lastIndexOf(this), 1);
    });
  }

  async #checkPlan() {
    const planned = this.#planned;
    if (!planned) return;
    if (planned.wait && this.#counted < planned.count)
      await this.#invoke(
        () => new Promise<void>((resolve) => (planned.onMet = resolve)),
        Number(planned.wait) > 1 ? Number(planned.wait) : undefined,
      );
    if (this.#counted !== planned.count)
      throw `plan expected ${planned.count} assertions but received ${this.#counted}`;
  }

  async #runSuite() {
    await this.#attempt(() => this.#invoke(this.body));
    if (!this.failure) this.#runBefore(this.#hooks.before.splice(0));
    this.open();
  }

  async #runTest(above: Node[]) {
    await this.#attempt(async () => {
      for (const node of above) await this.#call(node.#hooks.beforeEach, this);
      this.open();
      await this.#invoke(this.body, this.#timeout);
      while (this.#active.size) await Promise.all(this.#active);
      await this.#checkPlan();
    });
    if (this.options.expectFailure)
      this.failure = this.failure ? undefined : { error: 'test was expected to fail but passed' };
    for (const node of above.toReversed()) await this.#attempt(() => this.#call(node.#hooks.afterEach, this));
  }

  async #run() {
    const started = native.now();
    const above: Node[] = [];
    for (let node = this.parent; node; node = node.parent) above.unshift(node);
    // Nothing runs in a suite that could not be set up.
    const broken = above.find((node) => node.kind === 'suite' && node.parent && node.failure);
    this.failure ??= broken?.failure;
    if (this.kind === 'suite' && !this.options.skip) await this.#runSuite();
    else if (!this.options.skip && !this.failure) await this.#runTest(above);
    await this.finish();
    this.#state = 'ended';
    this.ending.abort();
    this.#context?.mock.reset();
    this.ms = native.now() - started;
    this.#report();
  }

  #report() {
    const { kind, failure, children } = this;
    // A suite is listed only for a failure that none of its tests shows.
    if (kind === 'suite' && (!failure || children.some((child) => child.failure === failure))) return;
    const status = this.failed ? 'failed' : this.options.skip ? 'skipped' : this.isTodo ? 'todo' : 'passed';
    const { error } = failure ?? this.#failureBelow() ?? {};
    const placed = typeof error === 'string' ? { message: error, stack: this.#declared.stack } : error;
    reportTest(this.names, status, this.ms, placed);
  }

  #failureBelow(): Node['failure'] {
    const child = this.children.find(({ failed }) => failed);
    return child && (child.failure ?? child.#failureBelow());
  }
}
