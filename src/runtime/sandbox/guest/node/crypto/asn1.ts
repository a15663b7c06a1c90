import * as asn from 'asn1js';
import { toBigInt } from './bytes.ts';

export const sequence = (...value: asn.BaseBlock[]) => new asn.Sequence({ value });
export const integer = (value: bigint) => asn.Integer.fromBigInt(value);
export const oid = (value: string) => new asn.ObjectIdentifier({ value });
export const octets = (bytes: Uint8Array) => new asn.OctetString({ valueHex: new Uint8Array(bytes) });
export const bits = (bytes: Uint8Array) => new asn.BitString({ valueHex: new Uint8Array(bytes) });
export const tagged = (tagNumber: number, inner: asn.BaseBlock) =>
  new asn.Constructed({ idBlock: { tagClass: 3, tagNumber }, value: [inner] });
export const der = (block: asn.BaseBlock) => Buffer.from(block.toBER());

export const partsOf = (block: unknown) => (block as asn.Sequence).valueBlock.value;
export const bytesIn = (block: unknown) => (block as asn.OctetString).valueBlock.valueHexView;
export const oidIn = (block: unknown) => (block as asn.ObjectIdentifier | undefined)?.getValue?.();
export const parse = (bytes: Uint8Array) => asn.fromBER(new Uint8Array(bytes)).result;
export const numbersIn = (bytes: Uint8Array) => partsOf(parse(bytes)).map((part) => toBigInt(bytesIn(part)));
