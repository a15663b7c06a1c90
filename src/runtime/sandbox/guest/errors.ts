import { nodeError as nativeError } from '../../../packages/node/resolve.ts';
import { host } from './host.ts';
import { hide } from './plumbing.ts';

/** An error from Node's C++ side, which has a code but does not show it. */
export { nativeError };

function toString(this: Error & { code: string }) {
  return `${this.name} [${this.code}]: ${this.message}`;
}

/** An error from Node's JavaScript side, which shows its code when it is printed. */
export function nodeError(code: string, message: string, Type?: new (message: string) => Error) {
  const error = nativeError(code, message, Type);
  if (!code.startsWith('ERR_')) return error;
  hide(error, 'toString', toString);
  error.stack = error.stack?.replace(/^\w+/, `$& [${code}]`);
  return error;
}

export const inspect = (value: unknown, options?: object) =>
  host.builtin<typeof import('node:util')>('util').inspect(value, options);

export function received(value: unknown) {
  if (value === null || value === undefined) return String(value);
  if (typeof value === 'function') return `function ${value.name}`;
  if (typeof value === 'object')
    return value.constructor?.name
      ? `an instance of ${value.constructor.name}`
      : inspect(value, { depth: -1 });
  if (typeof value !== 'string') return `type ${typeof value} (${inspect(value)})`;
  const text = value.length > 28 ? `${value.slice(0, 25)}...` : value;
  return `type string (${text.includes("'") ? JSON.stringify(text) : `'${text}'`})`;
}

const roleOf = (name: string) => (name.includes('.') ? 'property' : 'argument');

export function invalidType(name: string, expected: string, value: unknown) {
  const subject = name.endsWith(' argument') ? name : `"${name}" ${roleOf(name)}`;
  const message = `The ${subject} must be ${expected}. Received ${received(value)}`;
  return nodeError('ERR_INVALID_ARG_TYPE', message, TypeError);
}

export function invalidValue(name: string, value: unknown, reason = 'is invalid', Type = TypeError) {
  const shown = inspect(value).replace(/^(.{128}).+/s, '$1...');
  return nodeError(
    'ERR_INVALID_ARG_VALUE',
    `The ${roleOf(name)} '${name}' ${reason}. Received ${shown}`,
    Type,
  );
}

export function outOfRange(name: string, range: string, value: unknown) {
  const isLarge = (Number.isInteger(value) || typeof value === 'bigint') && Math.abs(Number(value)) > 2 ** 32;
  const shown = inspect(value, { numericSeparator: isLarge });
  const message = `The value of "${name}" is out of range. It must be ${range}. Received ${shown}`;
  return nodeError('ERR_OUT_OF_RANGE', message, RangeError);
}

export const invalidThis = (type: string) =>
  nodeError('ERR_INVALID_THIS', `Value of "this" must be of type ${type}`, TypeError);

export function missingArguments(...names: string[]) {
  const list = names.map((name) => `"${name}"`).join(' and ');
  const message = `The ${list} argument${names.length > 1 ? 's' : ''} must be specified`;
  return nodeError('ERR_MISSING_ARGS', message, TypeError);
}

export const illegalConstructor = () =>
  nodeError('ERR_ILLEGAL_CONSTRUCTOR', 'Illegal constructor', TypeError);

export function checkFunction(name: string, value: unknown) {
  if (typeof value !== 'function') throw invalidType(name, 'of type function', value);
}

export class AbortError extends Error {
  code = 'ABORT_ERR';
  override name = 'AbortError';

  constructor(signal?: AbortSignal) {
    super('The operation was aborted', signal && { cause: signal.reason });
  }
}
