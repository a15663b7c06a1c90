import { defineConfig } from 'vitest/config';
import { pyright } from './build/pyright.ts';

export default defineConfig({
  plugins: [pyright()],
  test: {
    include: ['test/unit/**/*.test.js'],
    setupFiles: ['test/support/browser-globals.js', 'test/support/own-modules.js'],
    isolate: false,
    maxWorkers: 2,
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
});
