import { noteGap, withoutGaps } from '../gaps.ts';
import type { AnyFunction } from '../plumbing.ts';
import { deepEqual } from './util/deep-equal.ts';
import { inspect } from './util/inspect.ts';

type Message = string | Error | undefined;

interface Details {
  actual?: unknown;
  expected?: unknown;
  operator?: string;
  message?: Message;
}

const show = (value: unknown) => withoutGaps(() => inspect(value, { depth: 10 }));

/** Node's exact text where that is simple. Its line-by-line diffs and source excerpts are not reproduced. */
function generatedMessage({ actual, expected, operator }: Details) {
  const [left, right] = [show(actual), show(expected)];
  const simple = Object(actual) !== actual && Object(expected) !== expected;
  const quotes = [actual, expected].filter((value) => typeof value === 'string').length * 2;
  if (operator === 'fail') return { text: 'Failed', exact: true };
  if (operator === '==' || operator === '!=')
    return { text: `${left} ${operator} ${right}`, exact: simple && expected !== true };
  if (operator === 'strictEqual' && simple && left.length + right.length - quotes <= 12)
    return { text: `Expected values to be strictly equal:\n\n${left} !== ${right}\n`, exact: true };
  return {
    text: `Expected ${operator} to hold:\n+ actual - expected\n\n+ ${left}\n- ${right}\n`,
    exact: false,
  };
}

class AssertionError extends Error {
  constructor(details: Details) {
    const { message, actual, expected, operator } = details;
    const { text, exact } =
      message === undefined ? generatedMessage(details) : { text: String(message), exact: true };
    super(text);
    Object.defineProperty(this, 'name', { value: 'AssertionError', writable: true, configurable: true });
    this.stack = this.stack?.replace(/^\w+/, 'AssertionError [ERR_ASSERTION]');
    Object.assign(this, {
      generatedMessage: message === undefined,
      code: 'ERR_ASSERTION',
      actual,
      expected,
      operator,
    });
    if (exact) return;
    Object.defineProperty(this, 'message', {
      get: () => (noteGap("the exact text of assert's generated messages"), text),
      set: (value: unknown) => Object.defineProperty(this, 'message', { value, writable: true }),
    });
  }
}

function failWith(details: Details): never {
  throw details.message instanceof Error ? details.message : new AssertionError(details);
}

const comparing =
  (operator: string, holds: AnyFunction) => (actual: unknown, expected: unknown, message?: Message) => {
    if (!holds(actual, expected)) failWith({ actual, expected, operator, message });
  };

function matches(error: unknown, expected: unknown): boolean {
  if (expected instanceof RegExp) return expected.test(String(error));
  if (typeof expected === 'function') {
    if (expected.prototype && error instanceof expected) return true;
    return !(expected === Error || expected.prototype instanceof Error) && expected(error) === true;
  }
  const keys = [
    ...Object.keys(expected as object),
    ...(expected instanceof Error ? ['name', 'message'] : []),
  ];
  return keys.every((key) => {
    const [actual, wanted] = [error, expected].map((side) => (Object(side) as Record<string, unknown>)[key]);
    return wanted instanceof RegExp && typeof actual === 'string'
      ? wanted.test(actual)
      : deepEqual(actual, wanted, 'strict');
  });
}

type Outcome = { error: unknown } | undefined;

function expectFailure(operator: string, outcome: Outcome, expected?: unknown, message?: Message) {
  if (typeof expected === 'string') [expected, message] = [undefined, expected];
  const name = (expected as Error | undefined)?.name;
  const what = `${operator === 'throws' ? 'exception' : 'rejection'}${name ? ` (${name})` : ''}`;
  if (!outcome)
    failWith({ expected, operator, message: `Missing expected ${what}${message ? `: ${message}` : '.'}` });
  if (expected && !matches(outcome.error, expected))
    failWith({ actual: outcome.error, expected, operator, message });
}

function expectSuccess(operator: string, outcome: Outcome, expected?: unknown) {
  if (!outcome) return;
  if (expected && typeof expected !== 'string' && !matches(outcome.error, expected)) throw outcome.error;
  const what = operator === 'doesNotThrow' ? 'exception' : 'rejection';
  const message = `Got unwanted ${what}.\nActual message: "${(outcome.error as Error | undefined)?.message}"`;
  failWith({ actual: outcome.error, operator, message });
}

function attempt(work: () => unknown): Outcome {
  try {
    work();
  } catch (error) {
    return { error };
  }
}

const settle = async (work: AnyFunction | Promise<unknown>): Promise<Outcome> =>
  Promise.resolve(typeof work === 'function' ? work() : work).then(
    () => undefined,
    (error: unknown) => ({ error }),
  );

const looselyEqual = (a: unknown, b: unknown) => a == b || Object.is(a, b);
const truthy = () => (actual: unknown, message?: Message) => {
  if (!actual) failWith({ actual, expected: true, operator: '==', message });
};

const shared = {
  AssertionError,
  ok: truthy(),
  fail: (message?: Message) => failWith({ operator: 'fail', message }),
  strictEqual: comparing('strictEqual', Object.is),
  notStrictEqual: comparing('notStrictEqual', (a, b) => !Object.is(a, b)),
  deepStrictEqual: comparing('deepStrictEqual', (a, b) => deepEqual(a, b, 'strict')),
  notDeepStrictEqual: comparing('notDeepStrictEqual', (a, b) => !deepEqual(a, b, 'strict')),
  partialDeepStrictEqual: comparing('partialDeepStrictEqual', (a, b) => deepEqual(a, b, 'partial')),
  match: comparing('match', (text, pattern: RegExp) => typeof text === 'string' && pattern.test(text)),
  doesNotMatch: comparing(
    'doesNotMatch',
    (text, pattern: RegExp) => typeof text === 'string' && !pattern.test(text),
  ),
  throws: (work: AnyFunction, ...rest: []) => expectFailure('throws', attempt(work), ...rest),
  doesNotThrow: (work: AnyFunction, ...rest: []) => expectSuccess('doesNotThrow', attempt(work), ...rest),
  rejects: async (work: AnyFunction, ...rest: []) => expectFailure('rejects', await settle(work), ...rest),
  doesNotReject: async (work: AnyFunction, ...rest: []) =>
    expectSuccess('doesNotReject', await settle(work), ...rest),
  ifError(actual: unknown) {
    if (actual === null || actual === undefined) return;
    const message = `ifError got unwanted exception: ${(actual as Error).message ?? show(actual)}`;
    failWith({ actual, expected: null, operator: 'ifError', message });
  },
};

const strict = Object.assign(truthy(), shared, {
  equal: shared.strictEqual,
  notEqual: shared.notStrictEqual,
  deepEqual: shared.deepStrictEqual,
  notDeepEqual: shared.notDeepStrictEqual,
});

export default Object.assign(truthy(), shared, {
  strict: Object.assign(strict, { strict }),
  equal: comparing('==', looselyEqual),
  notEqual: comparing('!=', (a, b) => !looselyEqual(a, b)),
  deepEqual: comparing('deepEqual', (a, b) => deepEqual(a, b, 'loose')),
  notDeepEqual: comparing('notDeepEqual', (a, b) => !deepEqual(a, b, 'loose')),
});
