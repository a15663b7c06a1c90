import { context } from '../async-context.ts';
import { missing } from '../gaps.ts';
import { need, write } from '../host.ts';
import { lifetime } from '../lifetime.ts';
import type { AnyFunction } from '../plumbing.ts';
import { timers } from '../timers.ts';
import { customAssertions, HOOKS } from './test/context.ts';
import { createMocks } from './test/mock.ts';
import { report } from './test/report.ts';
import { reportTest } from './test/results.ts';
import { Node, running, type Options } from './test/tree.ts';

const root = new Node('suite', '<root>');
/** How many bodies of suites are waiting for something. */
let collecting = 0;

/** The suite or the test whose body is running. After an `await`, only a run that follows them can tell. */
function parentNow() {
  const parent = context.current.get(Node) as Node | undefined;
  if (!parent && (collecting || running.some((node) => node !== root))) need('async-context');
  return parent ?? root;
}

function whenIdle() {
  const stuck = running.at(-1);
  // The immediate keeps the run going until what follows has started.
  timers.setImmediate(() => {});
  if (!stuck) return void root.finish().then(conclude);
  // Nothing is left that could end a test which is still waiting, so it fails, as it does in Node.
  stuck.fail('Promise resolution is still pending but the event loop has already resolved');
  process.once('beforeExit', whenIdle);
}

function start() {
  timers.setImmediate(() => root.open());
  process.once('beforeExit', whenIdle);
  lifetime.catchStray = (error) => {
    const test = running.at(-1);
    test?.fail(error);
    return test !== undefined;
  };
}

function conclude() {
  if (root.failure) reportTest(['a hook of the file'], 'failed', undefined, root.failure.error);
  write('stdout', `${report(root)}\n`);
  if (root.failed) process.exitCode = 1;
}

/** Runs a suite's body, which declares what it holds. */
function collect(suite: Node) {
  const { name, fullName, filePath, signal } = suite.context;
  const given = { name, fullName, filePath, signal };
  const declared = (async () => {
    const result: unknown = suite.within(() => suite.body?.call(given, given));
    if (!(result instanceof Promise)) return;
    collecting++;
    await result.finally(() => collecting--);
  })();
  declared.catch(() => {});
  suite.body = () => declared;
}

const declare =
  (kind: Node['kind'], marks?: Options) =>
  (...args: unknown[]) => {
    if (!root.children.length) start();
    const parent = parentNow();
    const { child, done } = parent.add(kind, args, marks);
    if (kind === 'suite' && !child.options.skip) collect(child);
    return parent.kind === 'suite' && parent !== root ? Promise.resolve() : done;
  };

const withMarks = (kind: Node['kind']) =>
  Object.assign(declare(kind), {
    skip: declare(kind, { skip: true }),
    todo: declare(kind, { todo: true }),
    expectFailure: declare(kind, { expectFailure: true }),
    // As under `node --test`, which runs every test unless it is told otherwise.
    only: declare(kind),
  });

const [test, suite] = [withMarks('test'), withMarks('suite')];

export default Object.assign(
  test,
  { test, it: test, suite, describe: suite, mock: createMocks() },
  {
    assert: { register: (name: string, check: AnyFunction) => void (customAssertions[name] = check) },
    snapshot: {
      setDefaultSnapshotSerializers: missing('the snapshots of node:test'),
      setResolveSnapshotPath: missing('the snapshots of node:test'),
    },
  },
  Object.fromEntries(HOOKS.map((hook) => [hook, (work: AnyFunction) => parentNow().addHook(hook, work)])),
);
