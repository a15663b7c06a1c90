import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { confine, press } from '../support/page.js';
import { blankPage, megabytesOf, settled } from './blank-page.js';
import { WORKLOADS } from './workloads.js';

const kilobytes = (files) =>
  Math.round(
    [...new Set(files)].reduce((sum, file) => sum + gzipSync(readFileSync(`dist/app/${file}`)).length, 0) /
      1000,
  );

export async function download(browser, url) {
  const context = await browser.newContext({ serviceWorkers: 'block' });
  await confine(context, new Set([url]));
  const asked = [];
  context.on(
    'request',
    (request) => request.url().startsWith(`${url}/assets/`) && asked.push(new URL(request.url()).pathname),
  );
  const page = await context.newPage();
  await page.goto(url);
  await press(page, 'Verify');
  await page.getByRole('heading', { name: 'Refuted' }).waitFor();
  await context.close();
  // The shell is plain HTML, which waits for its styles. The controls come with what its script loads.
  const named = ['index.html', ...readFileSync('dist/app/index.html', 'utf8').match(/assets\/[^"]+/g)];
  const entry = readFileSync(`dist/app/${named.find((file) => file.startsWith('assets/index-'))}`, 'utf8');
  const loaded = entry.match(/(?<=["`]\.\/)[\w.-]+\.(js|css)/g).map((file) => `assets/${file}`);
  const sizes = {
    'shell paints': named.filter((file) => !file.endsWith('.js')),
    'controls work': [...named, ...loaded],
    'first verdict': ['index.html', ...asked],
  };
  console.table({
    'kB gzipped': Object.fromEntries(Object.entries(sizes).map(([name, files]) => [name, kilobytes(files)])),
  });
}

/** Runs in the page. */
async function work({ spec, code, workspaces, verifies }) {
  for (let made = 0; made < workspaces; made++) {
    const workspace = await window.touchstone.createWorkspace({ runtime: 'sandbox' });
    await workspace.call('install', { packages: [spec] });
    for (let count = 0; count < verifies; count++)
      await workspace.call('verify', { code: `${code}\n// ${Math.random()}` });
    await workspace.dispose();
  }
}

/** By package, the counts of workspaces, with ten verifies each, after which memory is measured. */
const MARKS = { 'effect@3.17.13': [1], '@aws-sdk/client-s3@3.883.0': [1], 'rxjs@7.8.2': [1, 25, 50] };

export async function memory(browser, url) {
  const MB = {};
  for (const [spec, marks] of Object.entries(MARKS)) {
    const page = await blankPage(browser, url);
    await settled(page);
    for (const [at, mark] of marks.entries()) {
      await page.evaluate(work, {
        spec,
        ...WORKLOADS[spec],
        workspaces: mark - (marks[at - 1] ?? 0),
        verifies: 10,
      });
      MB[`${spec}, ${mark * 10} verifies in ${mark} workspaces`] = await megabytesOf(page);
    }
    await page.context().close();
  }
  console.table(Object.fromEntries(Object.entries(MB).map(([name, size]) => [name, { MB: size }])));
}
