import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { chromium } from '@playwright/test';
import which from 'which';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];

export function findChromium() {
  if (process.env.CHROMIUM) return process.env.CHROMIUM;
  const onPath = NAMES.map((name) => which.sync(name, { nothrow: true })).find(Boolean);
  return onPath ?? [chromium.executablePath()].find(existsSync);
}

export function installChromiumIfMissing() {
  if (findChromium()) return;
  const canUseApt = process.getuid?.() === 0 && which.sync('apt-get', { nothrow: true });
  const command = canUseApt
    ? 'apt-get update -qq && apt-get install -y -qq chromium'
    : 'npx playwright install chromium';
  console.log(`No Chromium was found on PATH or in $CHROMIUM. Installing it: ${command}`);
  execSync(command, { stdio: 'inherit' });
}

/** Playwright turns these off, and a second `--disable-features` takes the place of its list. */
const OFF_IN_PLAYWRIGHT = [
  'AimEnabled',
  'AvoidCorsURLLoaderRestartOnRedirect',
  'AvoidUnnecessaryBeforeUnloadCheckSync',
  'DestroyProfileOnBrowserClose',
  'HttpsFirstBalancedModeAutoEnable',
  'HttpsUpgrades',
  'LensOverlay',
  'MediaRouter',
  'NetworkTimeServiceQuerying',
  'OptimizationHints',
  'PaintHolding',
  'PreconnectToSearch',
  'ThirdPartyStoragePartitioning',
];

/** The address bar's popups are web pages, which even a headless window loads. They cost each test two seconds. */
const ADDRESS_BAR = ['WebUIOmniboxPopup', 'WebUIOmniboxAimPopup', 'WebUIOmniboxFullPopup'];

/** No name resolves, so that nothing leaves this machine even where a request escapes the page's routes. */
export const launchOptions = () => ({
  executablePath: findChromium(),
  args: [
    '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
    `--disable-features=${[...OFF_IN_PLAYWRIGHT, ...ADDRESS_BAR]}`,
  ],
});
