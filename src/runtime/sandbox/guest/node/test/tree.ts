import assert from 'node:assert';
import { native } from '../../native.ts';
import { popCallback, type AnyFunction } from '../../plumbing.ts';
import { createMocks } from './mock.ts';

export const HOOKS = ['before', 'after', 'beforeEach', 'afterEach'] as const;

export interface Options {
  skip?: boolean | string;
  todo?: boolean | string;
  timeout?: number;
}

/** A test or a suite. Its children run one after another, in the order they were declared. */
export class Node {
  readonly children: Node[] = [];
  readonly hooks = Object.fromEntries(HOOKS.map((name) => [name, [] as AnyFunction[]])) as Record<
    (typeof HOOKS)[number],
    AnyFunction[]
  >;
  readonly notes: string[] = [];
  failure?: { error: unknown };
  ms = 0;
  #ended = false;
  #queue: Promise<unknown>;
  #open!: () => void;

  constructor(
    readonly kind: 'test' | 'suite',
    readonly name: string,
    readonly options: Options = {},
    public body?: AnyFunction,
    readonly parent?: Node,
  ) {
    this.#queue = new Promise<void>((resolve) => (this.#open = resolve));
  }

  get failed(): boolean {
    return !this.options.todo && (Boolean(this.failure) || this.children.some((child) => child.failed));
  }

  get unfinished(): Node[] {
    return this.children
      .filter((child) => !child.#ended && !child.options.skip)
      .flatMap((child) => [child, ...child.unfinished]);
  }

  /** `args` are a name, options and a body, each of which may be left out. */
  add(kind: Node['kind'], args: unknown[], marks: Options = {}) {
    const body = popCallback(args);
    const name = typeof args[0] === 'string' ? (args.shift() as string) : body?.name || '<anonymous>';
    const child = new Node(kind, name, { ...(args[0] as Options), ...marks }, body, this);
    if (this.children.push(child) === 1) this.#enqueue(() => this.#call('before'));
    return { child, done: this.#enqueue(() => child.run()) };
  }

  #enqueue(work: () => Promise<unknown>) {
    return (this.#queue = this.#queue
      .then(work)
      .catch((error: unknown) => void (this.failure ??= { error })));
  }

  async #call(hook: (typeof HOOKS)[number], context = this.context()) {
    for (const work of this.hooks[hook]) await invoke(work, context);
  }

  context() {
    const mark = (key: 'skip' | 'todo') => (reason?: string) => void (this.options[key] = reason ?? true);
    const mock = createMocks();
    return {
      ...{
        name: this.name,
        mock,
        assert,
        skip: mark('skip'),
        todo: mark('todo'),
        signal: new AbortController().signal,
      },
      ...Object.fromEntries(
        HOOKS.map((hook) => [hook, (work: AnyFunction) => void this.hooks[hook].push(work)]),
      ),
      test: (...args: unknown[]) => this.add('test', args).done,
      diagnostic: (note: string) => void this.notes.push(note),
    };
  }

  async drain() {
    this.#open();
    for (let waited; waited !== this.#queue;) await (waited = this.#queue);
  }

  async finish() {
    await this.drain();
    await this.#call('after');
  }

  async run() {
    if (this.options.skip) return;
    const started = native.now();
    const context = this.context();
    const above: Node[] = [];
    for (let node = this.parent; node && this.kind === 'test'; node = node.parent) above.unshift(node);
    const steps = [
      async () => {
        for (const node of above) await node.#call('beforeEach', context);
        if (this.kind === 'test') this.#open();
        await invoke(this.body, context, this.options.timeout);
      },
      () => this.finish(),
      ...above.toReversed().map((node) => () => node.#call('afterEach', context)),
    ];
    for (const step of steps) await step().catch((error: unknown) => void (this.failure ??= { error }));
    context.mock.restoreAll();
    this.ms = native.now() - started;
    this.#ended = true;
  }
}

function invoke(work: AnyFunction | undefined, context: object, timeout?: number) {
  let timer: NodeJS.Timeout | undefined;
  return new Promise((resolve, reject) => {
    if (timeout) timer = setTimeout(reject, timeout, `test timed out after ${timeout}ms`);
    if (work?.length === 2) work(context, (error: unknown) => (error ? reject(error) : resolve(undefined)));
    else Promise.resolve(work?.(context)).then(resolve, reject);
  }).finally(() => clearTimeout(timer));
}
