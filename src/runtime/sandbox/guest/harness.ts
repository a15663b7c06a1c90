import { createBundler } from './bundler/bundler.ts';
import { host } from './host.ts';
import { bundling } from './modules/bundling.ts';
import { runTests } from './tests/run-tests.ts';

/** Runs a program that is written for a page or a test runner, with what those give it. */
export function runInHarness(entry: string) {
  const harness = host.job.harness!;
  bundling.by = createBundler(harness, harness.tests ? 'test' : 'development');
  return harness.tests
    ? runTests(entry, harness.tests)
    : host.load<typeof import('./page.ts')>('page.js').runPage(entry);
}
