import { chromium } from '@playwright/test';
import { launchOptions } from '../../scripts/chromium.js';
import { indexesFor } from '../../src/disk/python/indexes.ts';
import { registriesFor } from '../../src/disk/registries.ts';
import { serve } from '../../src/cli/serve.ts';
import { NODE_VERSION } from '../../src/core/limits.ts';
import { confine } from '../support/page.js';

/** Otherwise the browser measures memory only at its next collection, which may be many seconds away. */
const EAGER_MEMORY = '--enable-blink-features=ForceEagerMeasureMemory';

export function launch(flags, { resolvesNames = false } = {}) {
  const { executablePath, args } = launchOptions();
  return chromium.launch({ executablePath, args: [...(resolvesNames ? [] : args), ...flags] });
}

/** The production build in Chromium, with the configured registry. It reaches only that and `origins`. */
export async function openApp(origins = []) {
  const major = NODE_VERSION.split('.')[0];
  if (!process.version.startsWith(`v${major}.`))
    throw new Error(`The truth is what Node ${major} does, so run this with it.`);
  const indexes = indexesFor();
  const server = await serve({
    folder: 'dist/app',
    port: 0,
    upstream: await registriesFor(),
    loadIndexes: () => indexes,
  });
  const browser = await launch([EAGER_MEMORY], { resolvesNames: origins.length > 0 });
  const context = await browser.newContext();
  await confine(context, new Set([server.url, ...origins]));
  const page = await context.newPage();
  await page.goto(server.url);
  return { browser, url: server.url, page, close: () => browser.close().finally(server.close) };
}
