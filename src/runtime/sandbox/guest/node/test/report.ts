import { inspect } from 'node:util';
import { withoutGaps } from '../../gaps.ts';
import type { Node } from './tree.ts';

const allUnder = (node: Node): Node[] => node.children.flatMap((child) => [child, ...allUnder(child)]);

function title({ name, options: { skip, todo }, failure, failed, ms }: Node) {
  const mark = skip || todo;
  const remark = mark ? ` # ${mark === true ? (skip ? 'SKIP' : 'TODO') : mark}` : '';
  return `${skip ? '﹣' : failed ? '✖' : failure ? '⚠' : '✔'} ${name} (${+ms.toFixed(6)}ms)${remark}`;
}

const linesOf = (node: Node): string[] => [
  ...(node.children.length ? [`▶ ${node.name}`] : []),
  ...node.children.flatMap(linesOf).map((line) => `  ${line}`),
  title(node),
  ...node.notes.map((note) => `ℹ ${note}`),
];

/** In the form of Node's `spec` reporter. */
export function report(root: Node) {
  const all = allUnder(root);
  const tests = all.filter(({ kind }) => kind === 'test');
  const counted = tests.filter(({ options }) => !options.skip && !options.todo);
  const totals = {
    tests: tests.length,
    suites: all.length - tests.length,
    pass: counted.filter(({ failed }) => !failed).length,
    fail: counted.filter(({ failed }) => failed).length,
    cancelled: 0,
    skipped: tests.filter(({ options }) => options.skip).length,
    todo: tests.filter(({ options }) => options.todo).length,
    duration_ms: +(process.uptime() * 1000).toFixed(6),
  };
  const failures = [root, ...all]
    .filter(({ failure, failed }) => failure && failed)
    .map(
      (node) => `\n${title(node)}\n${withoutGaps(() => inspect(node.failure!.error)).replace(/^/gm, '  ')}`,
    );
  return [
    ...root.children.flatMap(linesOf),
    ...Object.entries(totals).map(([name, count]) => `ℹ ${name} ${count}`),
    ...(failures.length ? ['\n✖ failing tests:', ...failures] : []),
  ].join('\n');
}
