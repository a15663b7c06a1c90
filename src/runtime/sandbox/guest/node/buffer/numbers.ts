import { checkNumber } from '../../checks.ts';
import { nodeError, outOfRange } from '../../errors.ts';
import type { AnyFunction } from '../../plumbing.ts';

export const outOfBounds = (name?: string) =>
  nodeError(
    'ERR_BUFFER_OUT_OF_BOUNDS',
    name ? `"${name}" is outside of buffer bounds` : 'Attempt to access memory outside buffer bounds',
    RangeError,
  );

function checkWithin(name: string, value: unknown, min: number, max: number) {
  checkNumber(name, value);
  if (Math.floor(value) !== value) throw outOfRange(name, 'an integer', value);
  if (max < 0) throw outOfBounds();
  if (value < min || value > max) throw outOfRange(name, `>= ${min} and <= ${max}`, value);
}

function checkOffset(bytes: Uint8Array, offset: number, size: number) {
  if (typeof offset !== 'number' || bytes[offset] === undefined || offset + size > bytes.length)
    checkWithin('offset', offset, 0, bytes.length - size);
}

function checkValue(value: number | bigint, size: number, signed: boolean) {
  const bits = 8 * size - Number(signed);
  const limit = 2 ** bits;
  if (!(value >= limit || value < (signed ? -limit : 0) || (size < 8 && value > limit - 1))) return;
  const n = size === 8 ? 'n' : '';
  const power = `2${n} ** ${bits}${n}`;
  const range =
    size > 4
      ? `>= ${signed ? `-(${power})` : `0${n}`} and < ${power}`
      : `>= ${signed ? -limit : 0} and <= ${limit - 1}`;
  throw outOfRange('value', range, value);
}

function readInteger(bytes: Uint8Array, offset: number, size: number, signed: boolean, little: boolean) {
  checkOffset(bytes, offset, size);
  let value = 0;
  for (let at = 0; at < size; at++) value = value * 256 + bytes[offset + (little ? size - 1 - at : at)]!;
  return signed && value >= 2 ** (8 * size - 1) ? value - 2 ** (8 * size) : value;
}

function writeInteger(
  bytes: Uint8Array,
  value: number,
  offset: number,
  size: number,
  signed: boolean,
  little: boolean,
) {
  checkValue(+value, size, signed);
  checkOffset(bytes, offset, size);
  for (let at = 0, rest = Math.trunc(value); at < size; at++, rest = Math.floor(rest / 256))
    bytes[offset + (little ? at : size - 1 - at)] = rest;
  return offset + size;
}

/** `readUInt16LE` and all its relatives. */
export const numberMethods: Record<string, AnyFunction> = {};

function define(type: string, read: AnyFunction, write: AnyFunction) {
  for (const name of [type, type.replace('UInt', 'Uint')])
    Object.assign(numberMethods, { [`read${name}`]: read, [`write${name}`]: write });
}

function defineInteger(type: string, size: number, signed: boolean, little: boolean) {
  define(
    type,
    function (this: Uint8Array, offset = 0) {
      return readInteger(this, offset, size, signed, little);
    },
    function (this: Uint8Array, value: number, offset = 0) {
      return writeInteger(this, value, offset, size, signed, little);
    },
  );
}

function defineAnySize(type: string, signed: boolean, little: boolean) {
  define(
    type,
    function (this: Uint8Array, offset: number, size: number) {
      if (offset === undefined) checkNumber('offset', offset);
      checkWithin('byteLength', size, 1, 6);
      return readInteger(this, offset, size, signed, little);
    },
    function (this: Uint8Array, value: number, offset: number, size: number) {
      checkWithin('byteLength', size, 1, 6);
      return writeInteger(this, value, offset, size, signed, little);
    },
  );
}

const scratch = new Uint8Array(8);
const view = new DataView(scratch.buffer) as unknown as Record<string, AnyFunction>;

/** For the types that only a DataView can convert. */
function defineViewed(type: string, viewed: string, size: number, little: boolean) {
  const [get, set] = [view[`get${viewed}`]!.bind(view), view[`set${viewed}`]!.bind(view)];
  define(
    type,
    function (this: Uint8Array, offset = 0) {
      checkOffset(this, offset, size);
      for (let at = 0; at < size; at++) scratch[at] = this[offset + at]!;
      return get(0, little);
    },
    function (this: Uint8Array, value: number | bigint, offset = 0) {
      if (type.startsWith('Big')) checkValue(value, size, viewed === 'BigInt64');
      checkOffset(this, offset, size);
      set(0, type.startsWith('Big') ? (value as bigint) & -1n : +(value as number), little);
      for (let at = 0; at < size; at++) this[offset + at] = scratch[at]!;
      return offset + size;
    },
  );
}

for (const [order, little] of Object.entries({ LE: true, BE: false })) {
  for (const [kind, signed] of Object.entries({ Int: true, UInt: false })) {
    defineAnySize(kind + order, signed, little);
    for (const size of [1, 2, 4])
      defineInteger(kind + 8 * size + (size > 1 ? order : ''), size, signed, little);
    defineViewed(`Big${kind}64${order}`, signed ? 'BigInt64' : 'BigUint64', 8, little);
  }
  defineViewed(`Float${order}`, 'Float32', 4, little);
  defineViewed(`Double${order}`, 'Float64', 8, little);
}
