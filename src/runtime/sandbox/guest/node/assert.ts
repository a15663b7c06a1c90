import { checkOneOf } from '../checks.ts';
import { invalidType, missingArguments, nodeError } from '../errors.ts';
import { noteGap } from '../gaps.ts';
import { hide, type AnyFunction } from '../plumbing.ts';
import { deprecated } from '../warnings.ts';
import { AssertionError, failWith } from './assert/assertion-error.ts';
import { CallTracker } from './assert/call-tracker.ts';
import { outcomes } from './assert/outcomes.ts';
import { deepEqual } from './util/deep-equal.ts';
import { inspect } from './util/inspect.ts';
import { types } from './util/types.ts';

interface Options {
  diff?: string;
  strict?: boolean;
  skipPrototype?: boolean;
}

/** An `Assert` has its options only while a function is called as its method. */
const instances = new WeakMap<object, Options>();

const comparing = (operator: string, holds: (a: unknown, b: unknown, options: Options) => boolean) =>
  function (this: object, ...args: unknown[]) {
    if (args.length < 2) throw missingArguments('actual', 'expected');
    const [actual, expected, message] = args;
    const options = instances.get(this) ?? {};
    if (!holds(actual, expected, options))
      failWith({ actual, expected, operator, message, diff: options.diff });
  };

const looselyEqual = (a: unknown, b: unknown) => a == b || Object.is(a, b);
const strictlyAlike = (a: unknown, b: unknown, { skipPrototype }: Options) =>
  deepEqual(a, b, skipPrototype ? 'shape' : 'strict');

function ok(...args: unknown[]) {
  const [actual, message] = args;
  if (actual) return;
  const failure = { actual, expected: true, operator: '==', message };
  if (!args.length) failWith(failure, 'No value argument passed to `assert.ok()`');
  if (message !== undefined && message !== null) failWith(failure);
  // Node quotes the source of the call, and what runs here has been compiled and rewritten.
  const text = 'The expression evaluated to a falsy value';
  const error = Object.assign(new AssertionError({ ...failure, message: text }), { generatedMessage: true });
  throw Object.defineProperty(error, 'message', {
    get: () => (noteGap('the source text that assert.ok quotes'), text),
    set: (value: unknown) => hide(error, 'message', value),
  });
}

function fail(...args: unknown[]) {
  if (args.length < 2) {
    if (args[0] === undefined || args[0] === null) failWith({ operator: 'fail' }, 'Failed');
    failWith({ operator: 'fail', message: args[0] });
  }
  deprecated(
    'DEP0094',
    'assert.fail() with more than one argument is deprecated. Please use assert.strictEqual() instead or only pass a message.',
  );
  const [actual, expected, message, operator = args.length === 2 ? '!=' : 'fail'] = args;
  failWith({ actual, expected, message, operator: operator as string });
}

const matching =
  (operator: string, wanted: boolean) => (actual: unknown, expected: RegExp, message?: unknown) => {
    if (!types.isRegExp(expected)) throw invalidType('regexp', 'an instance of RegExp', expected);
    if (typeof actual === 'string' && expected.test(actual) === wanted) return;
    const fault =
      typeof actual === 'string'
        ? `The input ${wanted ? 'did' : 'was expected to'} not match the regular expression ${inspect(expected)}. Input:\n\n${inspect(actual)}\n`
        : `The "string" argument must be of type string. Received type ${typeof actual} (${inspect(actual)})`;
    failWith({ actual, expected, operator, message }, fault);
  };

function ifError(actual?: Error | null) {
  if (actual === null || actual === undefined) return;
  const shown =
    typeof actual.message === 'string' ? actual.message || (actual.constructor?.name ?? '') : inspect(actual);
  failWith({
    actual,
    expected: null,
    operator: 'ifError',
    message: `ifError got unwanted exception: ${shown}`,
  });
}

const loose = {
  ...{ AssertionError, ok, fail, ifError, ...outcomes },
  equal: comparing('==', looselyEqual),
  notEqual: comparing('!=', (a, b) => !looselyEqual(a, b)),
  deepEqual: comparing('deepEqual', (a, b) => deepEqual(a, b, 'loose')),
  notDeepEqual: comparing('notDeepEqual', (a, b) => !deepEqual(a, b, 'loose')),
  strictEqual: comparing('strictEqual', Object.is),
  notStrictEqual: comparing('notStrictEqual', (a, b) => !Object.is(a, b)),
  deepStrictEqual: comparing('deepStrictEqual', strictlyAlike),
  notDeepStrictEqual: comparing('notDeepStrictEqual', (...args) => !strictlyAlike(...args)),
  partialDeepStrictEqual: comparing('partialDeepStrictEqual', (a, b) => deepEqual(a, b, 'partial')),
  match: matching('match', true),
  doesNotMatch: matching('doesNotMatch', false),
};

for (const [name, check] of Object.entries(loose)) Object.defineProperty(check, 'name', { value: name });

const stricter = {
  equal: loose.strictEqual,
  notEqual: loose.notStrictEqual,
  deepEqual: loose.deepStrictEqual,
  notDeepEqual: loose.notDeepStrictEqual,
};

function Assert(this: object, options: Options = {}) {
  if (!new.target)
    throw nodeError(
      'ERR_CONSTRUCT_CALL_REQUIRED',
      'Class constructor Assert cannot be invoked without `new`',
      TypeError,
    );
  if (options.diff !== undefined) checkOneOf('options.diff', options.diff, ['simple', 'full']);
  instances.set(this, options);
  if (options.strict ?? true) Object.assign(this, stricter);
}
Object.assign(Assert.prototype, loose, { ok: (...args: unknown[]) => ok(...args) });

const strict: AnyFunction = (...args) => ok(...args);
const shared = { ...loose, Assert, CallTracker, strict };
Object.assign(strict, shared, stricter);

export default Object.assign(ok, shared);
