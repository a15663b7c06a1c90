import { TEST_TEXT_CHARS, type TestError, type TestResult } from '../../../../test-results.ts';
import { withoutGaps } from '../../gaps.ts';
import { host } from '../../host.ts';
import { describeError } from '../../lifetime.ts';

// eslint-disable-next-line no-control-regex -- runners colour their messages for a terminal
const COLOURS = /\u001b\[[\d;]*m/g;

/** The frames of a runner and of its assertions say nothing about the test. */
const FRAME_OF_RUNNER =
  /node_modules\/(@?(vitest|jest)\/|jest-|expect\/|chai\/|tinyspy\/|@testing-library\/jest-dom\/)|\(<anonymous>\)$/;

function testErrorOf(thrown: unknown): TestError {
  const { name, message, code, stack } = withoutGaps(() => describeError(thrown));
  const frames = stack.match(/^ +at .*/gm)?.filter((frame) => !FRAME_OF_RUNNER.test(frame)) ?? [];
  return {
    name: name.slice(0, TEST_TEXT_CHARS.name),
    message: message.replace(COLOURS, '').slice(0, TEST_TEXT_CHARS.message),
    code: code?.slice(0, TEST_TEXT_CHARS.name),
    stack: frames.join('\n').slice(0, TEST_TEXT_CHARS.stack),
  };
}

/** Tells the page of one test at once, so that a run which is stopped keeps what it had done. */
export function reportTest(names: string[], status: TestResult['status'], ms?: number, thrown?: unknown) {
  host.send({
    type: 'test',
    test: {
      name: names.join(' > ').slice(0, TEST_TEXT_CHARS.name),
      status,
      // A runner may have measured by a fake clock.
      ...(Number.isFinite(ms) && { ms: Math.max(0, Math.round(ms!)) }),
      ...(status === 'failed' && { error: testErrorOf(thrown) }),
    },
  });
}
