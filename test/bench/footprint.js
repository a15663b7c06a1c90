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
  // The shell is plain HTML, which waits for its styles. The controls come with the scripts that index.html names.
  const named = ['index.html', ...readFileSync('dist/app/index.html', 'utf8').match(/assets\/[^"]+/g)];
  const sizes = {
    'shell paints': named.filter((file) => !file.endsWith('.js')),
    'controls work': named,
    'first verdict': ['index.html', ...asked],
  };
  console.table({
    'kB gzipped': Object.fromEntries(Object.entries(sizes).map(([name, files]) => [name, kilobytes(files)])),
  });
}

export async function memory(browser, url) {
  const page = await blankPage(browser, url);
  await settled(page);
  const spec = 'rxjs@7.8.2';
  const marks = {};
  const work = (workspaces, verifies) =>
    page.evaluate(
      async (given) => {
        for (let made = 0; made < given.workspaces; made++) {
          const workspace = await window.touchstone.createWorkspace({ runtime: 'sandbox' });
          await workspace.call('install', { packages: [given.spec] });
          for (let count = 0; count < given.verifies; count++)
            await workspace.call('verify', { code: `${given.code}\n// ${Math.random()}` });
          await workspace.dispose();
        }
      },
      { workspaces, verifies, spec, code: WORKLOADS[spec].code },
    );
  for (const [mark, workspaces] of [
    [10, 1],
    [250, 24],
    [500, 25],
  ]) {
    await work(workspaces, 10);
    marks[`${mark} verifies in ${mark / 10} workspaces`] = await megabytesOf(page);
  }
  await page.context().close();
  console.table({ MB: marks });
}
