import { defineConfig } from '@playwright/test';
import { launchOptions } from './scripts/chromium.js';

export default defineConfig({
  testDir: 'test/browser',
  // The only snapshots are generated pages of the docs.
  snapshotPathTemplate: 'docs/{arg}{ext}',
  timeout: 180_000,
  expect: { timeout: 60_000 },
  workers: 2,
  // Or one worker sits idle while the other goes through the last file.
  fullyParallel: true,
  reporter: 'list',
  use: {
    launchOptions: launchOptions(),
    viewport: { width: 1440, height: 900 },
    // It would copy the whole app in every test.
    serviceWorkers: 'block',
  },
});
