import type { TestSetUp } from '../../../../symbols/test-set-up.ts';
import { keepAlive } from '../event-loop.ts';
import { forgetSuspects, noteGap, suspectGap } from '../gaps.ts';
import { exit, lifetime } from '../lifetime.ts';
import { resolveFrameworksForPage } from './dom.ts';
import { runJest } from './jest/run.ts';
import { runVitest } from './vitest/run.ts';

/** Runs a test file on the installed runner's own code. Each runner gives whether all went well. */
export async function runTests(entry: string, setUp: TestSetUp) {
  Error.stackTraceLimit = 40;
  if (setUp.dom) resolveFrameworksForPage();
  // A test that waits for ever is ended by the runner's own time limit, whose timer keeps nothing alive.
  keepAlive(setUp, true);
  // A test that ended the run would leave the rest looking as if they had passed.
  process.exit = (code = 0) => {
    throw new Error(`process.exit was called with "${code}" during a test`);
  };
  let isReady = false;
  function onReady() {
    isReady = true;
    forgetSuspects();
    for (const what of setUp.unread) suspectGap(what);
  }
  const run = setUp.runner === 'jest' ? runJest : runVitest;
  const hasPassed = await run(entry, setUp, onReady).catch((error: Error) => {
    // Until the runner is ready, none of the project's code has run.
    if (!isReady)
      noteGap(`what ${setUp.runner}${setUp.dom ? ' or its DOM' : ''} needs to start (${error?.message})`);
    // The runner's own handler would take this for the failure of a test, and wait on.
    process.removeAllListeners('uncaughtException');
    lifetime.catchStray = () => false;
    throw error;
  });
  // A runner does not wait for the servers and timers that tests leave open.
  exit(hasPassed ? 0 : 1);
}
