import { nodeError } from '../../../packages/node/resolve.ts';
import { host } from './host.ts';

export { nodeError };

export const inspect = (value: unknown) => host.builtin<typeof import('node:util')>('util').inspect(value);

function received(value: unknown) {
  if (value === null || value === undefined) return String(value);
  if (typeof value === 'function') return `function ${value.name}`;
  if (typeof value === 'object') return `an instance of ${value.constructor?.name ?? 'Object'}`;
  const long = typeof value === 'string' && value.length > 28;
  return `type ${typeof value} (${inspect(long ? `${value.slice(0, 25)}...` : value)})`;
}

export const invalidType = (name: string, expected: string, value: unknown) =>
  nodeError(
    'ERR_INVALID_ARG_TYPE',
    `The "${name}" argument must be ${expected}. Received ${received(value)}`,
    TypeError,
  );

export const invalidValue = (name: string, value: unknown, reason = 'is invalid') =>
  nodeError(
    'ERR_INVALID_ARG_VALUE',
    `The argument '${name}' ${reason}. Received ${inspect(value)}`,
    TypeError,
  );

export const outOfRange = (name: string, range: string, value: unknown) =>
  nodeError(
    'ERR_OUT_OF_RANGE',
    `The value of "${name}" is out of range. It must be ${range}. Received ${inspect(value)}`,
    RangeError,
  );

export function checkFunction(name: string, value: unknown) {
  if (typeof value !== 'function') throw invalidType(name, 'of type function', value);
}

export class AbortError extends Error {
  code = 'ABORT_ERR';
  override name = 'AbortError';

  constructor(signal?: AbortSignal) {
    super('The operation was aborted', { cause: signal?.reason });
  }
}
