import { checkFunction, invalidType, invalidValue, nodeError, received } from '../../errors.ts';
import type { AnyFunction } from '../../plumbing.ts';
import { deepEqual } from '../util/deep-equal.ts';
import { inspect } from '../util/inspect.ts';
import { types } from '../util/types.ts';
import { failWith } from './assertion-error.ts';
import { messageFor } from './messages.ts';

type Outcome = { error: unknown } | undefined;
type Fields = Record<string, unknown>;

const isRegExp = (value: unknown): value is RegExp => types.isRegExp(value);
const isErrorClass = (value: AnyFunction) => Object.prototype.isPrototypeOf.call(Error, value);
const isInstance = (error: unknown, Class: AnyFunction) =>
  Class.prototype !== undefined && error instanceof Class;

/** Holds the compared fields of an error. Its name appears in the message. */
class Comparison {}

function fieldMismatch(error: Fields, expected: Fields) {
  const keys = [...Object.keys(expected), ...(expected instanceof Error ? ['name', 'message'] : [])];
  if (!keys.length) throw invalidValue('error', expected, 'may not be an empty object');
  const matchesText = (key: string) =>
    typeof error[key] === 'string' && isRegExp(expected[key]) && expected[key].test(error[key]);
  if (
    keys.every((key) => matchesText(key) || (key in error && deepEqual(error[key], expected[key], 'strict')))
  )
    return;
  const shown = (side: Fields) => {
    const fields = keys
      .filter((key) => key in side)
      .map((key) => [key, (matchesText(key) ? error : side)[key]]);
    return Object.assign(new Comparison(), Object.fromEntries(fields));
  };
  return messageFor({ actual: shown(error), expected: shown(expected), operator: 'deepStrictEqual' });
}

function classMismatch(error: unknown, { name }: AnyFunction) {
  const start = `The error is expected to be an instance of "${name}". Received`;
  if (!(error instanceof Error)) return `${start} "${inspect(error, { depth: -1 })}"`;
  const own = error.constructor?.name || error.name;
  const what = own === name ? 'an error with identical name but a different prototype.' : `"${own}"`;
  return `${start} ${what}${error.message && `\n\nError message:\n\n${error.message}`}`;
}

/** Says how `error` differs from what was expected, if it does. */
function mismatch(error: unknown, expected: object) {
  if (isRegExp(expected)) {
    if (expected.test(String(error))) return;
    return `The input did not match the regular expression ${inspect(expected)}. Input:\n\n${inspect(String(error))}\n`;
  }
  if (typeof expected !== 'function')
    return typeof error === 'object' && error
      ? fieldMismatch(error as Fields, expected as Fields)
      : messageFor({ actual: error, expected, operator: 'deepStrictEqual' });
  const validate = expected as AnyFunction;
  if (isInstance(error, validate)) return;
  if (isErrorClass(validate)) return classMismatch(error, validate);
  const verdict: unknown = validate.call({}, error);
  if (verdict === true) return;
  const caught = error instanceof Error ? `\n\nCaught error:\n\n${error}` : '';
  return `The ${validate.name && `"${validate.name}" `}validation function is expected to return "true". Received ${inspect(verdict)}${caught}`;
}

function expectFailure(operator: string, outcome: Outcome, ...rest: unknown[]) {
  const isMessage = typeof rest[0] === 'string';
  const [expected, message] = isMessage ? [undefined, rest[0]] : rest;
  if (
    isMessage ? rest.length > 1 : expected !== undefined && expected !== null && Object(expected) !== expected
  )
    throw invalidType('error', 'of type function or an instance of Error, RegExp, or Object', rest[0]);
  const error = outcome?.error as Error | string | undefined;
  if (isMessage && (typeof error === 'object' ? error?.message : error) === message) {
    const what = typeof error === 'object' ? 'error message' : 'error';
    const text = `The "error/message" argument is ambiguous. The ${what} "${message}" is identical to the message.`;
    throw nodeError('ERR_AMBIGUOUS_ARGUMENT', text, TypeError);
  }
  if (!outcome) {
    const name = (expected as Error | undefined)?.name;
    const what = `${operator === 'throws' ? 'exception' : 'rejection'}${name ? ` (${name})` : ''}`;
    failWith({ expected, operator, message: `Missing expected ${what}${message ? `: ${message}` : '.'}` });
  }
  const fault = expected ? mismatch(error, expected) : undefined;
  if (fault) failWith({ actual: error, expected, operator, message }, fault);
}

function isUnwanted(error: unknown, expected: unknown) {
  if (isRegExp(expected)) return expected.test(String(error));
  if (typeof expected !== 'function')
    throw invalidType('expected', 'of type function or an instance of RegExp', expected);
  const validate = expected as AnyFunction;
  return isInstance(error, validate) || (!isErrorClass(validate) && validate.call({}, error) === true);
}

function expectSuccess(operator: string, outcome: Outcome, ...rest: unknown[]) {
  if (!outcome) return;
  const [expected, given] = typeof rest[0] === 'string' ? [undefined, rest[0]] : rest;
  if (expected && !isUnwanted(outcome.error, expected)) throw outcome.error;
  const what = `${operator === 'doesNotThrow' ? 'exception' : 'rejection'}${given ? `: ${given}` : '.'}`;
  const message = `Got unwanted ${what}\nActual message: "${(outcome.error as Error | undefined)?.message}"`;
  failWith({ actual: outcome.error, expected, operator, message });
}

function attempt(work: () => unknown): Outcome {
  checkFunction('fn', work);
  try {
    work();
  } catch (error) {
    return { error };
  }
}

const isThenable = (value: Partial<Promise<unknown>> | undefined) =>
  typeof value === 'object' && typeof value?.then === 'function' && typeof value.catch === 'function';

async function settle(work: AnyFunction | Promise<unknown>): Promise<Outcome> {
  const promise = typeof work === 'function' ? work() : work;
  if (!isThenable(promise)) {
    if (promise === work) throw invalidType('promiseFn', 'of type function or an instance of Promise', work);
    const text = `Expected instance of Promise to be returned from the "promiseFn" function but got ${received(promise)}.`;
    throw nodeError('ERR_INVALID_RETURN_VALUE', text, TypeError);
  }
  try {
    await promise;
  } catch (error) {
    return { error };
  }
}

/** The assertions about whether something fails, and how. */
export const outcomes = {
  throws: (work: AnyFunction, ...rest: unknown[]) => expectFailure('throws', attempt(work), ...rest),
  doesNotThrow: (work: AnyFunction, ...rest: unknown[]) =>
    expectSuccess('doesNotThrow', attempt(work), ...rest),
  rejects: async (work: AnyFunction, ...rest: unknown[]) =>
    expectFailure('rejects', await settle(work), ...rest),
  doesNotReject: async (work: AnyFunction, ...rest: unknown[]) =>
    expectSuccess('doesNotReject', await settle(work), ...rest),
};
