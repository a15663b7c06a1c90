import { newSession } from '../../src/session/format.ts';
import { writeFragment } from '../../src/session/link.ts';
import { confine } from '../support/page.js';

/** The app in a new profile, on an empty session, so that the first example's package is in no cache. */
export async function blankPage(browser, url, { origins = new Set([url]) } = {}) {
  const context = await browser.newContext({ serviceWorkers: 'block' });
  await confine(context, origins);
  await context.addInitScript(
    () => window === top && localStorage.setItem('touchstone.settings', '{"runtime":"sandbox"}'),
  );
  const page = await context.newPage();
  await page.goto(`${url}/${await writeFragment(newSession('', { 'main.ts': '' }))}`);
  return page;
}

/** Waits until the editor, the compiler and the sandbox have started, as they have by the time that anyone has typed. */
export async function settled(page) {
  await page.locator('.view-line').first().waitFor();
  await page.evaluate(async () =>
    (await window.touchstone.createWorkspace({ runtime: 'sandbox' })).call('verify', { code: '1' }),
  );
}

/** The page with all of its workers and frames, after a garbage collection. */
export const megabytesOf = (page) =>
  page.evaluate(async () => Math.round((await performance.measureUserAgentSpecificMemory()).bytes / 2 ** 20));
