// Needs `uv` on the path, with Python 3.14.
import { execFileSync, spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { realProject } from '../support/real-node.js';
import { blankPage } from './blank-page.js';
import { median } from './workloads.js';

const EDITS = 7;

const SNIPPETS = {
  'requests==2.32.3':
    'import requests\nprint(requests.Request("GET", "https://example.com", params={"q": 1}).prepare().url)',
  'rich==13.9.4':
    'from rich.console import Console\nfrom rich.table import Table\ntable = Table("a")\ntable.add_row("1")\nConsole(width=20).print(table)',
  'sqlalchemy==2.0.44':
    'from sqlalchemy import create_engine, text\nwith create_engine("sqlite://").connect() as db:\n    print(db.execute(text("select 1")).scalar())',
  'arrow==1.3.0': 'import arrow\nprint(arrow.get("2024-01-31").shift(months=1).format("YYYY-MM-DD"))',
  'networkx==3.4.2': 'import networkx as nx\nprint(nx.shortest_path(nx.path_graph(4), 0, 3))',
};

const versionsOf = (code) => Array.from({ length: EDITS + 1 }, (_, edit) => `${code}\nedit = ${edit}\n`);

/** The first version warms each side, and is not counted. */
function locally(pyright, spec, versions) {
  const { cwd, write, remove } = realProject();
  const python = join(cwd, '.venv/bin/python');
  execFileSync('uv', ['venv', '--quiet', '--python', '3.14'], { cwd });
  execFileSync('uv', ['pip', 'install', '--quiet', '--python', python, spec], { cwd });
  const times = versions.map((code) => {
    write({ 'main.py': code });
    const started = performance.now();
    spawnSync(pyright, ['--pythonpath', python, 'main.py'], { cwd });
    execFileSync(python, ['main.py'], { cwd });
    return performance.now() - started;
  });
  remove();
  return median(times.slice(1));
}

/** Runs in the page. The calls follow each other with no pause. */
async function measure({ spec, versions }) {
  const workspace = await window.touchstone.createWorkspace({ runtime: 'sandbox' });
  const started = performance.now();
  await workspace.call('install', { packages: [spec], language: 'python' });
  const ends = [];
  for (const code of versions) {
    const { value, message } = await workspace.call('verify', { code, language: 'python' });
    if (value?.verdict !== 'verified') throw new Error(`${spec}: ${message ?? JSON.stringify(value)}`);
    ends.push(performance.now());
  }
  return { first: ends[0] - started, times: ends.slice(1).map((end, at) => end - ends[at]) };
}

export async function python(browser, url, { only }) {
  const tools = realProject(['pyright@1']);
  const rows = {};
  for (const [spec, code] of Object.entries(SNIPPETS).filter(([name]) => name.includes(only))) {
    const versions = versionsOf(code);
    const local = locally(join(tools.cwd, 'node_modules/.bin/pyright'), spec, versions);
    const page = await blankPage(browser, url);
    const { first, times } = await page.evaluate(measure, { spec, versions });
    await page.context().close();
    rows[spec] = {
      first: Math.round(first),
      verify: Math.round(median(times)),
      pyrightAndPython: Math.round(local),
      ratio: +(median(times) / local).toFixed(2),
    };
  }
  tools.remove();
  console.log(
    `In ms: the install and the first verdict in a new profile, and then the median of ${EDITS} edits.`,
  );
  console.table(rows);
}
