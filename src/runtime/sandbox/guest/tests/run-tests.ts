import type { TestSetUp } from '../../../../symbols/test-set-up.ts';
import { keepAlive } from '../event-loop.ts';
import { forgetSuspects, suspectGap } from '../gaps.ts';
import { exit } from '../lifetime.ts';
import { resolveFrameworksForPage } from './dom.ts';
import { runJest } from './jest/run.ts';
import { runVitest } from './vitest/run.ts';

/** Runs a test file on the installed runner's own code. Each runner gives whether all went well. */
export async function runTests(entry: string, setUp: TestSetUp) {
  Error.stackTraceLimit = 40;
  if (setUp.dom) resolveFrameworksForPage();
  // A test that waits for ever is ended by the runner's own time limit, whose timer keeps nothing alive.
  keepAlive(setUp, true);
  function onReady() {
    forgetSuspects();
    for (const what of setUp.unread) suspectGap(what);
  }
  const hasPassed = await (setUp.runner === 'jest' ? runJest : runVitest)(entry, setUp, onReady);
  // A runner does not wait for the servers and timers that tests leave open.
  exit(hasPassed ? 0 : 1);
}
