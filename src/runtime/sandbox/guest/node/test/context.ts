import assert from 'node:assert';
import { checkFunction } from '../../errors.ts';
import { missing } from '../../gaps.ts';
import type { AnyFunction } from '../../plumbing.ts';
import { timers } from '../../timers.ts';
import { createMocks } from './mock.ts';
import type { Node } from './tree.ts';

export const HOOKS = ['before', 'after', 'beforeEach', 'afterEach'] as const;

/** What `assert.register` has added to each test's `t.assert`. */
export const customAssertions: Record<string, AnyFunction> = {};

const NOT_ASSERTIONS = ['AssertionError', 'Assert', 'CallTracker', 'strict'];

/** Tries `condition` until it no longer throws. */
function waitFor(condition: AnyFunction, { interval = 50, timeout = 1000 } = {}) {
  checkFunction('condition', condition);
  return new Promise((resolve, reject) => {
    let cause: unknown;
    let retry: unknown;
    const limit = timers.setTimeout(() => {
      timers.clearTimeout(retry);
      reject(new Error('waitFor() timed out', { cause }));
    }, timeout);
    (async function attempt() {
      try {
        resolve(await condition());
        limit.close();
      } catch (error) {
        cause = error;
        if (!limit._destroyed) retry = timers.setTimeout(attempt, interval);
      }
    })();
  });
}

function countedAssertions(node: Node, context: object) {
  const all = {
    ...assert,
    snapshot: missing('the snapshots of node:test'),
    fileSnapshot: missing('the snapshots of node:test'),
    ...customAssertions,
  };
  return Object.fromEntries(
    Object.entries(all)
      .filter(([name, check]) => typeof check === 'function' && !NOT_ASSERTIONS.includes(name))
      .map(([name, check]) => [
        name,
        (...args: unknown[]) => (node.count(), (check as AnyFunction).apply(context, args)),
      ]),
  );
}

/** The `t` that a test and its hooks are given. */
export function contextOf(node: Node) {
  const mark = (key: 'skip' | 'todo') => (reason?: string) => void (node.options[key] = reason ?? true);
  const context = {
    name: node.name,
    fullName: node.names.join(' > '),
    filePath: process.argv[1],
    signal: node.ending.signal,
    attempt: 0,
    mock: createMocks(),
    assert: {},
    skip: mark('skip'),
    todo: mark('todo'),
    // As under `node --test`, which runs every test unless it is told otherwise.
    runOnly() {},
    waitFor,
    plan: (count: number, options?: { wait?: boolean | number }) => node.plan(count, options?.wait),
    test: (...args: unknown[]) => (node.count(), node.add('test', args).done),
    diagnostic: (note: string) => void node.notes.push(note),
    ...Object.fromEntries(HOOKS.map((hook) => [hook, (work: AnyFunction) => node.addHook(hook, work)])),
    get passed() {
      return !node.failed;
    },
    get error() {
      return node.failure?.error ?? null;
    },
  };
  context.assert = countedAssertions(node, context);
  return context;
}
