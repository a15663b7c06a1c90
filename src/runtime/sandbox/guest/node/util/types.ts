import { namespaces } from '../../modules/graph.ts';
import { isProxy } from './inspect.ts';

const tagOf = (value: unknown) => Object.prototype.toString.call(value).slice(8, -1);
const tagged =
  (...tags: string[]) =>
  (value: unknown) =>
    tags.includes(tagOf(value));

/** A built-in method throws on anything but its own kind, which no tag or prototype can fake. */
const accepts = (Class: { prototype: object }, key: string) => {
  const { get, value: method } = Object.getOwnPropertyDescriptor(Class.prototype, key)!;
  return (value: unknown) => {
    if (
      typeof value !== 'object' ||
      !value ||
      Object.getPrototypeOf(value) === Object.prototype ||
      Array.isArray(value)
    )
      return false;
    try {
      (get ?? method).call(value);
      return true;
    } catch {
      return false;
    }
  };
};

const typedArrayName = Object.getOwnPropertyDescriptor(
  Object.getPrototypeOf(Uint8Array.prototype),
  Symbol.toStringTag,
)!.get!;
const TYPED_ARRAYS =
  'Uint8 Uint8Clamped Uint16 Uint32 Int8 Int16 Int32 Float16 Float32 Float64 BigInt64 BigUint64';

const boxed = {
  isNumberObject: accepts(Number, 'valueOf'),
  isStringObject: accepts(String, 'valueOf'),
  isBooleanObject: accepts(Boolean, 'valueOf'),
  isBigIntObject: accepts(BigInt, 'valueOf'),
  isSymbolObject: accepts(Symbol, 'valueOf'),
};
const isArrayBuffer = accepts(ArrayBuffer, 'byteLength');

export const keyObjects = new WeakSet<object>();

export const types = {
  ...boxed,
  ...Object.fromEntries(
    TYPED_ARRAYS.split(' ').map((kind) => [
      `is${kind}Array`,
      (value: unknown) => typedArrayName.call(value) === `${kind}Array`,
    ]),
  ),
  isBoxedPrimitive: (value: unknown) => Object.values(boxed).some((is) => is(value)),
  isTypedArray: (value: unknown) => typedArrayName.call(value) !== undefined,
  isArrayBufferView: ArrayBuffer.isView,
  isArrayBuffer,
  isSharedArrayBuffer: tagged('SharedArrayBuffer'),
  isAnyArrayBuffer: (value: unknown) => isArrayBuffer(value) || tagOf(value) === 'SharedArrayBuffer',
  isDataView: accepts(DataView, 'buffer'),
  isDate: accepts(Date, 'getTime'),
  isRegExp: accepts(RegExp, 'source'),
  isMap: accepts(Map, 'size'),
  isSet: accepts(Set, 'size'),
  isWeakMap: accepts(WeakMap, 'has'),
  isWeakSet: accepts(WeakSet, 'has'),
  isPromise: (value: unknown) => value instanceof Promise,
  isNativeError: tagged('Error'),
  isArgumentsObject: tagged('Arguments'),
  isAsyncFunction: tagged('AsyncFunction', 'AsyncGeneratorFunction'),
  isGeneratorFunction: tagged('GeneratorFunction', 'AsyncGeneratorFunction'),
  isGeneratorObject: tagged('Generator', 'AsyncGenerator'),
  isMapIterator: tagged('Map Iterator'),
  isSetIterator: tagged('Set Iterator'),
  isCryptoKey: tagged('CryptoKey'),
  isKeyObject: (value: unknown) => keyObjects.has(value as object),
  isModuleNamespaceObject: (value: unknown) => namespaces.has(value as object),
  isExternal: () => false,
  isProxy,
};
