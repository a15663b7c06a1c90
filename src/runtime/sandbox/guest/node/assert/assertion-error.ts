import type { InspectOptions } from 'node:util';
import { checkObject } from '../../checks.ts';
import { hide, inspectCustom } from '../../plumbing.ts';
import { inspect } from '../util/inspect.ts';
import { messageFor, type Failure } from './messages.ts';

function shortened(value: unknown) {
  if (typeof value !== 'string') return value;
  const lines = value.split('\n', 11);
  if (lines.length > 10) return [...lines.slice(0, 10), '...'].join('\n');
  return value.length > 512 ? `${value.slice(512)}...` : value;
}

export class AssertionError extends Error {
  declare generatedMessage: boolean;
  declare actual: unknown;
  declare expected: unknown;

  constructor(failure: Failure) {
    checkObject('options', failure);
    super(messageFor(failure));
    const { message, actual, expected, operator, diff = 'simple' } = failure;
    hide(this, 'name', 'AssertionError');
    // The stack begins at the program's own call.
    this.stack = this.stack
      ?.replace(/^\w+/, 'AssertionError [ERR_ASSERTION]')
      .replace(/\n +at .*node:internal\/.*assert.*/g, '');
    Object.assign(this, {
      generatedMessage: !message,
      code: 'ERR_ASSERTION',
      actual,
      expected,
      operator,
      diff,
    });
  }

  override toString() {
    return `${this.name} [ERR_ASSERTION]: ${this.message}`;
  }
  /** The message already shows the values in full. */
  [inspectCustom](_depth: number, options: InspectOptions) {
    const whole = { actual: this.actual, expected: this.expected };
    Object.assign(this, { actual: shortened(whole.actual), expected: shortened(whole.expected) });
    const text = inspect(this, { ...options, customInspect: false, depth: 0 });
    Object.assign(this, whole);
    return text;
  }
}

/** Throws the caller's own error if it gave one. `fallback` is our text for when it gave no message. */
export function failWith(failure: Failure, fallback?: string): never {
  const { message, operator } = failure;
  if (message instanceof Error) throw message;
  if (message || fallback === undefined) throw new AssertionError(failure);
  const error = new AssertionError({ ...failure, message: fallback, operator: undefined });
  throw Object.assign(error, { generatedMessage: true, operator });
}
