import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import which from 'which';
import { within } from '../core/async.ts';
import { Problem } from './problem.ts';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'microsoft-edge'];
const PLACES = [
  ...['Google Chrome', 'Chromium', 'Microsoft Edge'].map(
    (name) => `/Applications/${name}.app/Contents/MacOS/${name}`,
  ),
  ...[process.env.PROGRAMFILES, process.env['PROGRAMFILES(X86)'], process.env.LOCALAPPDATA].flatMap(
    (folder) =>
      folder
        ? [
            `${folder}\\Google\\Chrome\\Application\\chrome.exe`,
            `${folder}\\Microsoft\\Edge\\Application\\msedge.exe`,
          ]
        : [],
  ),
];

const FLAGS = [
  '--headless',
  // The browser ends when this pipe closes, so it cannot outlive us even if we are killed.
  '--remote-debugging-pipe',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-background-timer-throttling',
  '--disable-dev-shm-usage',
  '--password-store=basic',
  '--use-mock-keychain',
  // The address bar's popups are web pages, which even a headless window would load.
  '--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup',
  // Chromium refuses to start as root with its own sandbox on.
  ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
];

function findBrowser() {
  const { CHROMIUM } = process.env;
  const found =
    (CHROMIUM ? [CHROMIUM] : NAMES).map((name) => which.sync(name, { nothrow: true })).find(Boolean) ??
    (CHROMIUM ? undefined : PLACES.find(existsSync));
  if (found) return found;
  throw new Problem(
    `${CHROMIUM ? `There is no browser at ${CHROMIUM}` : 'No Chrome, Chromium or Edge was found'}. Install one, or set CHROMIUM to its path.`,
  );
}

const PROFILE = /^touchstone-browser-(\d+)-/;

function isAlive(pid: number) {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== 'ESRCH';
  }
}

/** A process that is killed cannot remove its profile, so the next one does. */
function removeAbandonedProfiles() {
  for (const name of readdirSync(tmpdir())) {
    const owner = PROFILE.exec(name)?.[1];
    // It may be another user's.
    if (owner && !isAlive(Number(owner)))
      rm(join(tmpdir(), name), { recursive: true, force: true }).catch(() => {});
  }
}

/** A headless browser on `url`, with a profile of its own that is removed afterwards. */
export function launchBrowser(url: string) {
  const executable = findBrowser();
  removeAbandonedProfiles();
  const profile = mkdtempSync(join(tmpdir(), `touchstone-browser-${process.pid}-`));
  const child = spawn(executable, [...FLAGS, `--user-data-dir=${profile}`, url], {
    stdio: ['ignore', 'ignore', 'pipe', 'pipe', 'pipe'],
  });
  let said = '';
  child.stderr!.on('data', (chunk: Buffer) => (said = (said + chunk).slice(-400)));
  const ended = once(child, 'close')
    .catch((error: Error) => (said = error.message))
    .then(() => rmSync(profile, { recursive: true, force: true, maxRetries: 5 }));
  return {
    /** Resolves when the browser has gone, with what to say if that was too early. */
    gone: ended.then(
      () =>
        `${executable} stopped: ${said.trim() || 'it gave no reason'}\nSet CHROMIUM to a browser that starts here.`,
    ),
    async close() {
      child.stdio[3]!.destroy();
      if (
        !(await within(
          3000,
          ended.then(() => true),
        ))
      )
        child.kill('SIGKILL');
      await within(3000, ended);
    },
  };
}
