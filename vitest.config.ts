import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/unit/**/*.test.js'],
    setupFiles: ['test/support/browser-globals.js'],
    maxWorkers: 2,
    // Loading TypeScript and warming it up again for each file would take a quarter of the time.
    isolate: false,
    unstubGlobals: true,
    unstubEnvs: true,
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
});
