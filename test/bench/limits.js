import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { deflateSync, gzipSync } from 'node:zlib';
import { registriesOf } from '../../src/disk/registries.ts';
import { serve } from '../../src/cli/serve.ts';
import { LIMITS } from '../../src/core/limits.ts';
import { workspaceIn } from '../support/page.js';
import { startRegistry } from '../support/registry.js';
import { blankPage, settled } from './blank-page.js';
import { launch } from './open-app.js';
import { times, tree } from './workloads.js';

/** V8 itself holds each thread to `heapMb`. Bytes lie outside its heap, so the browser's growth is capped too. */
const CAPS = { heapMb: 256, growthMb: 1000, seconds: 20 };
const GIGABYTE = 2 ** 30;

const release = (name, more) => ({ name, version: '1.0.0', ...more });
const releases = () => [
  release('heavy', { bytes: randomBytes(LIMITS.tarballBytes * 2) }),
  release('bomb', { bytes: gzipSync(Buffer.alloc(2 * GIGABYTE - 1), { level: 1 }) }),
  release('crowded', {
    files: Object.fromEntries(times(LIMITS.filesInPackage * 2, (at) => [`${at}.js`, ''])),
  }),
  ...tree(LIMITS.packagesInTree * 2),
];

const refusalOf =
  (tool, input) =>
  async ({ call }) =>
    (await call(tool, input())).message;
const install = (name) => refusalOf('install', () => ({ packages: [name] }));
const contract = (samples) =>
  refusalOf('check_contract', () => ({ code: 'type T = { a?: T }', type: 'T', samples: samples() }));
const link = (payload) => async (_workspace, page) => {
  await page.evaluate((hash) => (location.hash = hash), `s1.${payload.toString('base64url')}0`);
  return page.getByText('This link').textContent();
};

/** Each gives the words of its refusal. */
const inputs = () => ({
  'a tarball of 200 MB': install('heavy'),
  'a tarball that inflates to 2 GB': install('bomb'),
  '200,000 files in a package': install('crowded'),
  '4,000 packages in a tree': install(tree(LIMITS.packagesInTree * 2)[0].name),
  'code of 10 million characters': refusalOf('verify', () => ({ code: '1;'.repeat(LIMITS.fileChars * 5) })),
  'code nested 100,000 deep': refusalOf('check', () => ({ code: `${'['.repeat(1e5)}${']'.repeat(1e5)}` })),
  'a gigabyte of output': async ({ value }) =>
    (await value('run', { code: `for (let n = 0; n < 1e3; n++) console.log('x'.repeat(1e6));` })).truncated &&
    'Truncated at the limit',
  'a million samples': contract(() => `[${'{},'.repeat(1e6)}{}]`),
  'a sample nested 100,000 deep': contract(() => `${'{"a":'.repeat(1e5)}{}${'}'.repeat(1e5)}`),
  'a link of a million characters': link(randomBytes(750_000)),
  'a link that inflates to 100 MB': link(deflateSync(Buffer.alloc(100 * 2 ** 20))),
});

/** Tells by how many MB the browser's processes have grown at most, between this call and the one it returns. */
async function watchGrowth(browser) {
  const { processInfo } = await (await browser.newBrowserCDPSession()).send('SystemInfo.getProcessInfo');
  const resident = () =>
    execFileSync('ps', ['-o', 'rss=', '-p', processInfo.map(({ id }) => id).join()], { encoding: 'utf8' })
      .match(/\d+/g)
      .reduce((sum, kilobytes) => sum + kilobytes / 1024, 0);
  const seen = [resident()];
  const timer = setInterval(() => seen.push(resident()), 100);
  return () => (clearInterval(timer), Math.round(Math.max(...seen, resident()) - seen[0]));
}

export async function limits(_browser, _url, { only }) {
  const registry = await startRegistry(releases());
  // As real registries do, which saves a request for each package.
  for (const { name } of tree(LIMITS.packagesInTree * 2))
    registry.routes.set(`${name}/latest`, registry.routes.get(`${name}/1.0.0`));
  const server = await serve({
    folder: 'dist/app',
    port: 0,
    upstream: registriesOf({ registry: registry.url }),
  });
  const rows = {};
  for (const [name, refusal] of Object.entries(inputs()).filter(([each]) => each.includes(only))) {
    const browser = await launch([`--js-flags=--max-old-space-size=${CAPS.heapMb}`]);
    const page = await blankPage(browser, server.url);
    await settled(page);
    const workspace = await workspaceIn(page);
    const [grown, started] = [await watchGrowth(browser), performance.now()];
    const words = String(await refusal(workspace, page));
    const [ms, megabytes] = [Math.round(performance.now() - started), grown()];
    const worksOn = (await workspace.call('verify', { code: '1' })).value?.verdict === 'verified';
    const holds =
      words.includes('limit') && worksOn && ms <= CAPS.seconds * 1000 && megabytes <= CAPS.growthMb;
    if (!holds) process.exitCode = 1;
    rows[name] = { ms, 'MB more': megabytes, holds, words: words.slice(0, 90) };
    await browser.close();
  }
  registry.close();
  server.close();
  console.log('Caps:', CAPS);
  console.table(rows);
}
