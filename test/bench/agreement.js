// Runs each program on real npm and Node, and in the sandbox: `npm run agreement [-- PART-OF-A-NAME]`.
import { workspaceIn } from '../support/page.js';
import { runOnNode } from '../support/real-node.js';
import { openApp } from './open-app.js';
import { PROGRAMS } from './programs.js';

const { page, close } = await openApp();
const counts = { same: 0, saysWhy: 0, silent: 0 };
for (const [specs, code] of Object.entries(PROGRAMS).filter(([name]) =>
  name.includes(process.argv[2] ?? ''),
)) {
  const packages = specs.split(' ');
  const real = runOnNode({ 'main.js': code }, 'main.js', packages);
  if (!real.stdout) throw new Error(`${specs} printed nothing on Node: ${real.stderr}`);
  const workspace = await workspaceIn(page);
  await workspace.value('install', { packages });
  const runOnce = () => workspace.value('run', { code, timeoutMs: 30_000 });
  const isSame = ({ stdout, exitCode }) => stdout === real.stdout && exitCode === real.exitCode;
  const first = await runOnce();
  // By then its modules come from the cache of transforms.
  const run = isSame(first) ? await page.waitForTimeout(2000).then(runOnce) : first;
  await workspace.dispose();
  const outcome = isSame(run) ? 'same' : run.unsupported.length ? 'saysWhy' : 'silent';
  counts[outcome]++;
  console.log(outcome.padEnd(8), specs, run.unsupported.join(', '));
  if (outcome !== 'same') console.log({ real, sandbox: { ...run, stderr: run.stderr.slice(0, 1200) } });
}
console.log(counts);
await close();
