import { invalidType, invalidValue, outOfRange } from './errors.ts';

// Node refuses a wrong argument at once, with a code. Letting one through would verify code that cannot run.

export const MAX_INT32 = 2 ** 31 - 1;
export const MAX_UINT32 = 2 ** 32 - 1;
export const ANY_VIEW = 'an instance of Buffer, TypedArray, or DataView';

export function checkString(name: string, value: unknown): asserts value is string {
  if (typeof value !== 'string') throw invalidType(name, 'of type string', value);
}

export function checkBoolean(name: string, value: unknown): asserts value is boolean {
  if (typeof value !== 'boolean') throw invalidType(name, 'of type boolean', value);
}

export function checkNumber(
  name: string,
  value: unknown,
  min?: number,
  max?: number,
): asserts value is number {
  if (typeof value !== 'number') throw invalidType(name, 'of type number', value);
  if (min === undefined || (value >= min && value <= (max ?? Infinity))) return;
  throw outOfRange(name, max === undefined ? `>= ${min}` : `>= ${min} && <= ${max}`, value);
}

export function checkInteger(
  name: string,
  value: unknown,
  min = Number.MIN_SAFE_INTEGER,
  max = Number.MAX_SAFE_INTEGER,
): asserts value is number {
  checkNumber(name, value);
  if (!Number.isInteger(value)) throw outOfRange(name, 'an integer', value);
  checkNumber(name, value, min, max);
}

export function checkObject(name: string, value: unknown) {
  if (typeof value !== 'object' || !value || Array.isArray(value))
    throw invalidType(name, 'of type object', value);
}

export function checkArray(name: string, value: unknown): asserts value is unknown[] {
  if (!Array.isArray(value)) throw invalidType(name, 'an instance of Array', value);
}

export function checkOneOf(name: string, value: unknown, choices: unknown[]) {
  if (choices.includes(value)) return;
  const list = choices.map((choice) => (typeof choice === 'string' ? `'${choice}'` : String(choice)));
  throw invalidValue(name, value, `must be one of: ${list.join(', ')}`);
}

/** A signal is optional wherever Node takes one, and a look-alike will do. */
export function checkSignal(name: string, signal: unknown) {
  if (signal !== undefined && !(typeof signal === 'object' && signal && 'aborted' in signal))
    throw invalidType(name, 'an instance of AbortSignal', signal);
}

/** Permissions, as a number or in octal digits. */
export function modeFrom(name: string, value: unknown) {
  if (typeof value === 'string' && !/^[0-7]+$/.test(value))
    throw invalidValue(name, value, 'must be a 32-bit unsigned integer or an octal string');
  const mode = typeof value === 'string' ? parseInt(value, 8) : value;
  checkInteger(name, mode, 0, MAX_UINT32);
  return mode;
}
