import { test as base } from '@playwright/test';
import { indexesFor, indexesOf } from '../../src/disk/python/indexes.ts';
import { registriesFor, registriesOf } from '../../src/disk/registries.ts';
import { serve } from '../../src/cli/serve.ts';
import { add, confine, workspaceIn } from './page.js';
import { startRegistry } from './registry.js';
import { RELEASES } from './releases.js';
import { startIndex } from './wheels.js';

export { expect } from '@playwright/test';

/** A test of the tools has no use for the editor, which takes seconds to start. Its request is left waiting. */
const withoutEditor = (page) => page.route('**/assets/create-editor-*.js', () => {});

/** The app in a tab that outlasts a test. Unless it is to have real packages, it has a made-up registry of its own. */
async function openTab(browser, realPackages) {
  const registry = await startRegistry(RELEASES);
  const upstream = realPackages ? await registriesFor() : registriesOf({ registry: registry.url });
  const server = await serve({ folder: 'dist/app', port: 0, upstream });
  const context = await browser.newContext();
  await confine(context, new Set([server.url]));
  const page = await context.newPage();
  await withoutEditor(page);
  await page.goto(server.url);
  return { page, close: () => context.close().then(server.close).then(registry.close) };
}

export const test = base.extend({
  /** Whether the app relays the configured registry, and not the made-up one. */
  realPackages: [false, { option: true }],

  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  async registry({}, use) {
    const registry = await startRegistry(RELEASES);
    await use(registry);
    registry.close();
  },

  /** A Python package index, which is empty until a test publishes to it. */
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  async index({}, use) {
    const index = await startIndex([]);
    await use(index);
    index.close();
  },

  async app({ context, page, registry, index, realPackages }, use) {
    const upstream = realPackages ? await registriesFor() : registriesOf({ registry: registry.url });
    const indexes = realPackages ? indexesFor() : indexesOf({ urls: [index.simple] });
    const server = await serve({ folder: 'dist/app', port: 0, upstream, loadIndexes: () => indexes });
    const origins = new Set([server.url]);
    const closers = [server.close];
    await confine(context, origins);
    const errors = [];
    page.on('pageerror', (error) => errors.push(error.message));
    await use({
      url: server.url,
      errors,
      stop: server.close,
      open: () => page.goto(server.url),
      /** The first example's package is not in the made-up registry. */
      async openWith(packages) {
        await page.goto(server.url);
        await page.getByText('Left out zod').waitFor();
        await add(page, packages);
        await page
          .getByLabel(/^Version of/)
          .first()
          .waitFor();
      },
      /** Lets the page reach a server that the test started, and closes it afterwards. */
      admit: (started) => (origins.add(started.url), closers.push(started.close), started),
    });
    for (const close of closers) close();
  },

  async workspace({ app, page }, use) {
    await withoutEditor(page);
    await app.open();
    await use(await workspaceIn(page));
  },

  tabs: [
    async ({ browser }, use) => {
      const tabs = new Map();
      await use(async (realPackages) => {
        if (!tabs.has(realPackages)) tabs.set(realPackages, await openTab(browser, realPackages));
        return tabs.get(realPackages).page;
      });
      for (const { close } of tabs.values()) await close();
    },
    { scope: 'worker' },
  ],

  /** A new workspace in a tab whose compiler has already started, for a test that needs nothing but the tools. */
  async warmWorkspace({ tabs, realPackages }, use) {
    const workspace = await workspaceIn(await tabs(realPackages));
    await use(workspace);
    await workspace.dispose();
  },
});
