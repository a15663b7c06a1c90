import type { AnyFunction } from '../plumbing.ts';
import { createMocks } from './test/mock.ts';
import { report } from './test/report.ts';
import { HOOKS, Node, type Options } from './test/tree.ts';

const root = new Node('suite', '<root>');
/** The suite whose body is running. */
let declaring = root;

function start() {
  setImmediate(() => void root.drain());
  process.once('beforeExit', () => {
    // Nothing is left that could end a test which is still waiting, so it fails, as it does in Node.
    const stuck = root.unfinished;
    for (const node of stuck)
      node.failure = { error: 'Promise resolution is still pending but the event loop has already resolved' };
    if (stuck.length) return conclude();
    const closing = root.finish().catch((error: unknown) => void (root.failure = { error }));
    // The immediate keeps the run going until the last hooks have started.
    setImmediate(() => void closing.then(conclude));
  });
}

function conclude() {
  console.log(report(root));
  if (root.failed) process.exitCode = 1;
}

const declare =
  (kind: Node['kind'], marks?: Options) =>
  (...args: unknown[]) => {
    if (!root.children.length) start();
    const { child, done } = declaring.add(kind, args, marks);
    if (kind === 'suite' && !child.options.skip) {
      const outer = declaring;
      declaring = child;
      const declared = (async () => child.body?.({ name: child.name }))();
      declared.catch(() => {});
      declaring = outer;
      child.body = () => declared;
    }
    return declaring === root ? done : Promise.resolve();
  };

const withMarks = (kind: Node['kind']) =>
  Object.assign(declare(kind), {
    skip: declare(kind, { skip: true }),
    todo: declare(kind, { todo: true }),
    only: declare(kind),
  });

const [test, suite] = [withMarks('test'), withMarks('suite')];

export default Object.assign(
  test,
  { test, it: test, suite, describe: suite, mock: createMocks() },
  Object.fromEntries(
    HOOKS.map((hook) => [hook, (work: AnyFunction) => void declaring.hooks[hook].push(work)]),
  ),
);
