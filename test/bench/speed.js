import { execFileSync } from 'node:child_process';
import { join, resolve } from 'node:path';
import { realProject } from '../support/real-node.js';
import { newProfile } from './new-profile.js';
import { median, OTHER_WORKLOADS, WORKLOADS } from './workloads.js';

const MAIN = resolve('dist/cli/main.js');
const TSC_FLAGS = ['--noEmit', '--strict', '--skipLibCheck', '--module', 'nodenext', '--types', 'node'];
const EDITS = 9;

function timed(work) {
  const started = performance.now();
  work();
  return performance.now() - started;
}

/** What a user would do instead, with an empty npm cache, and then our own command in the same project. */
function locally(tsc, spec, { code, also = [] }) {
  const { cwd, write, remove } = realProject();
  const env = { ...process.env, TOUCHSTONE_CACHE: join(cwd, '.cache') };
  const run = (command, ...args) => timed(() => execFileSync(command, args, { cwd, env, stdio: 'pipe' }));
  const checkAndRun = () => ({
    tsc: run(tsc, ...TSC_FLAGS, 'main.ts'),
    node: run(process.execPath, 'main.ts'),
  });
  let edits = 0;
  const afterEdit = (work) => (write({ 'main.ts': `${code}\nconst edit = ${++edits};` }), work());

  write({ 'main.ts': code });
  const flags = ['--ignore-scripts', '--no-audit', '--no-fund', '--cache', join(cwd, '.npm')];
  const install = run('npm', 'install', ...flags, spec, '@types/node@24', ...also);
  const first = checkAndRun();
  const later = Array.from({ length: EDITS }, () => afterEdit(checkAndRun));
  const verify = () => afterEdit(() => run(process.execPath, MAIN, 'verify', 'main.ts'));
  const [firstCommand, command] = [verify(), verify()];
  remove();
  return {
    all: install + first.tsc + first.node,
    tsc: median(later.map((each) => each.tsc)),
    tscAndNode: median(later.map((each) => each.tsc + each.node)),
    firstCommand,
    command,
  };
}

/** Runs in the page. Its clock starts with the navigation, and no call waits for anything but the one before. */
async function measure({ spec, code, symbol, edits }) {
  const workspace = await window.touchstone.createWorkspace({ runtime: 'sandbox' });
  async function call(tool, input) {
    const from = performance.now();
    const { ok, value, message } = await workspace.call(tool, input);
    if (!ok || (value.verdict ?? 'verified') !== 'verified')
      throw new Error(`${spec} ${tool}: ${message ?? JSON.stringify(value)}`);
    return performance.now() - from;
  }
  await call('install', { packages: [spec] });
  await call('verify', { code });
  const times = { first: performance.now() };
  if (!edits) return times;

  const module = spec.slice(0, spec.lastIndexOf('@'));
  let count = 0;
  const edited = () => ({ code: `${code}\nconst edit = ${++count};` });
  const inputs = {
    check: edited,
    verify: edited,
    describe_symbol: () => ({ module, symbol }),
    list_symbols: () => ({ module }),
  };
  for (const [tool, input] of Object.entries(inputs)) {
    const each = [];
    while (each.length < edits) each.push(await call(tool, input()));
    times[tool] = each.sort((a, b) => a - b)[edits >> 1];
  }
  return times;
}

/** The playground as a first visitor gets it, with its own example loading beside the calls. */
async function inTouchstone(url, spec, { code, symbol }) {
  const { context, close } = await newProfile(url);
  const [page] = context.pages();
  await page.goto(url);
  const { first, ...repeated } = await page.evaluate(measure, { spec, code, symbol, edits: EDITS });
  await page.reload();
  const reload = await page.evaluate(measure, { spec, code: `${code}\n// reload` });
  const tab = await context.newPage();
  await page.close();
  await tab.goto(url);
  const newTab = await tab.evaluate(measure, { spec, code: `${code}\n// new tab` });
  await close();
  return { newProfile: first, newTab: newTab.first, reload: reload.first, ...repeated };
}

const AGAINST = {
  newProfile: 'all',
  newTab: 'tscAndNode',
  reload: 'tscAndNode',
  check: 'tsc',
  verify: 'tscAndNode',
  firstCommand: 'tscAndNode',
  command: 'tscAndNode',
  describe_symbol: 'tsc',
  list_symbols: 'tsc',
};

export async function speed(_browser, url, { rounds, only }) {
  const compiler = realProject(['typescript@7']);
  const [times, ratios] = [{}, {}];
  for (const [spec, workload] of Object.entries({ ...WORKLOADS, ...OTHER_WORKLOADS }).filter(([name]) =>
    name.includes(only),
  )) {
    const runs = [];
    for (let round = 0; round < rounds; round++)
      runs.push({
        ...locally(join(compiler.cwd, 'node_modules/.bin/tsc'), spec, workload),
        ...(await inTouchstone(url, spec, workload)),
      });
    const own = (times[spec] = Object.fromEntries(
      Object.keys(runs[0]).map((key) => [key, Math.round(median(runs.map((run) => run[key])))]),
    ));
    ratios[spec] = Object.fromEntries(
      Object.entries(AGAINST).map(([key, local]) => [key, +(own[key] / own[local]).toFixed(2)]),
    );
  }
  compiler.remove();
  ratios.median = Object.fromEntries(
    Object.keys(AGAINST).map((key) => [key, median(Object.values(ratios).map((each) => each[key]))]),
  );
  console.log(`Medians of ${rounds}, in ms. all, tsc and tscAndNode are the local toolchain.`);
  console.table(times);
  console.log('Touchstone over the local toolchain');
  console.table(ratios);
}
