import { chromium } from '@playwright/test';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { setTimeout } from 'node:timers/promises';
import { launchOptions } from '../../scripts/chromium.js';

/** A browser goes on with its own start for a while, which is no part of opening a page. */
const SETTLING_MS = 3000;

/**
 * A browser with an empty profile on disk, which reaches only `url`. Playwright's routes would turn the browser's caches
 * off and add to each request, so every other address goes to a proxy that hangs up.
 */
export async function newProfile(url) {
  const deadEnd = createServer((socket) => socket.destroy());
  await once(deadEnd.listen(0, '127.0.0.1'), 'listening');
  const { executablePath, args } = launchOptions();
  const context = await chromium.launchPersistentContext('', {
    executablePath,
    args: [
      ...args,
      `--proxy-server=127.0.0.1:${deadEnd.address().port}`,
      `--proxy-bypass-list=<-loopback>;${new URL(url).host}`,
    ],
  });
  await setTimeout(SETTLING_MS);
  return { context, close: () => context.close().finally(() => deadEnd.close()) };
}
