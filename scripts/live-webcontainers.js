// Runs the runtime contract on StackBlitz's live service, and prints a report: `npm run test:live`.
// Unlike the tests, this needs the internet.
import { chromium } from '@playwright/test';
import { runnerImport } from 'vite';
import { runDiagnostics } from '../test/support/page.js';
import { findChromium } from './chromium.js';

// Through Vite, because Node 20 cannot import TypeScript.
const { registriesFor } = (await runnerImport('./src/disk/registries.ts')).module;
const { serve } = (await runnerImport('./src/cli/serve.ts')).module;

const server = await serve({ folder: 'dist/app', port: 0, upstream: await registriesFor() });
const browser = await chromium.launch({ executablePath: findChromium() });
try {
  const page = await browser.newPage();
  await page.goto(server.url);
  const report = await runDiagnostics(page, 'WebContainers');
  console.log(report);
  process.exitCode = /Passed (\d+) of \1\./.test(report) ? 0 : 1;
} finally {
  await browser.close();
  server.close();
}
