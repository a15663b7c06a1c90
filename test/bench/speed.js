import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { realProject } from '../support/real-node.js';
import { blankPage, settled } from './blank-page.js';
import { median, WORKLOADS } from './workloads.js';

function timed(work) {
  const started = performance.now();
  work();
  return performance.now() - started;
}

/** What a user would do instead, with an empty npm cache. */
function locally(tsc, spec, { code, also = [] }) {
  const { cwd, write, remove } = realProject();
  const run = (command, ...args) => timed(() => execFileSync(command, args, { cwd, stdio: 'pipe' }));
  write({ 'main.ts': code });
  const install = run(
    'npm',
    'install',
    '--ignore-scripts',
    '--no-audit',
    '--no-fund',
    '--cache',
    join(cwd, '.npm'),
    spec,
    '@types/node@24',
    ...also,
  );
  const check = run(
    tsc,
    '--noEmit',
    '--strict',
    '--skipLibCheck',
    '--module',
    'nodenext',
    '--types',
    'node',
    'main.ts',
  );
  const node = run(process.execPath, 'main.ts');
  remove();
  return { all: install + check + node, tsc: check, tscAndNode: check + node };
}

/** Runs in the page. */
async function measure({ spec, code, symbol, more }) {
  const long = [];
  new PerformanceObserver((list) => long.push(...list.getEntries().map(({ duration }) => duration))).observe({
    type: 'longtask',
  });
  const started = performance.now();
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
  const first = { first: performance.now() - started, sinceNavigation: performance.now() };
  if (!more) return first;

  const module = spec.slice(0, spec.lastIndexOf('@'));
  let edits = 0;
  const edited = () => ({ code: `${code}\nconst edit = ${++edits};` });
  const inputs = {
    check: edited,
    verify: edited,
    describe_symbol: () => ({ module, symbol }),
    list_symbols: () => ({ module }),
  };
  const repeated = {};
  for (const [tool, input] of Object.entries(inputs)) {
    const times = [];
    for (let count = 0; count < 5; count++) {
      // An agent or a person pauses between calls.
      await new Promise((go) => setTimeout(go, 200));
      times.push(await call(tool, input()));
    }
    repeated[tool] = times.sort((a, b) => a - b)[2];
  }
  return { ...first, ...repeated, longestTask: Math.max(0, ...long) };
}

async function inTouchstone(browser, url, spec, workload) {
  const page = await blankPage(browser, url);
  await settled(page);
  const cold = await page.evaluate(measure, { spec, ...workload, more: true });
  let requests = 0;
  page.context().on('request', (request) => (requests += request.url().includes('/registry/')));
  await page.reload();
  const changed = (mark) => ({ spec, code: `${workload.code}\n// ${mark}` });
  const reload = await page.evaluate(measure, changed('reload'));
  const tab = await page.context().newPage();
  const address = page.url();
  await page.close();
  await tab.goto(address);
  const newTab = await tab.evaluate(measure, changed('new tab'));
  await tab.context().close();
  const { sinceNavigation: _since, ...rest } = cold;
  return { ...rest, reload: reload.sinceNavigation, newTab: newTab.sinceNavigation, requests };
}

const AGAINST = {
  first: 'all',
  reload: 'all',
  newTab: 'all',
  check: 'tsc',
  verify: 'tscAndNode',
  describe_symbol: 'tsc',
  list_symbols: 'tsc',
};

export async function speed(browser, url, { rounds, only }) {
  const compiler = realProject(['typescript@7']);
  const [times, ratios] = [{}, {}];
  for (const [spec, workload] of Object.entries(WORKLOADS).filter(([name]) => name.includes(only))) {
    const runs = [];
    for (let round = 0; round < rounds; round++)
      runs.push({
        ...locally(join(compiler.cwd, 'node_modules/.bin/tsc'), spec, workload),
        ...(await inTouchstone(browser, url, spec, workload)),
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
  console.log(
    `Medians of ${rounds}, in ms. all, tsc and tscAndNode are the local toolchain; a longestTask of 0 is under 50.`,
  );
  console.table(times);
  console.log('Touchstone over the local toolchain');
  console.table(ratios);
}
