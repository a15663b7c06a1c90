import { closeSync, openAsBlob, openSync, readSync } from 'node:fs';
import type { ReadBlob } from '../packages/archive.ts';

/** Node cannot read a Blob synchronously, so each is made here, with a note of where its bytes are. */
const sources = new WeakMap<Blob, Uint8Array | string>();

export function blobOfBytes(bytes: Uint8Array<ArrayBuffer>) {
  const blob = new Blob([bytes]);
  sources.set(blob, bytes);
  return blob;
}

export async function blobOfFile(path: string) {
  const blob = (await openAsBlob(path)) as Blob;
  sources.set(blob, path);
  return blob;
}

function read(blob: Blob, start: number, end: number) {
  const source = sources.get(blob)!;
  if (typeof source !== 'string') return source.subarray(start, end);
  const bytes = new Uint8Array(end - start);
  const file = openSync(source, 'r');
  try {
    readSync(file, bytes, 0, bytes.length, start);
  } finally {
    closeSync(file);
  }
  return bytes;
}

export const readBlobOnNode: ReadBlob = Object.assign(read, { isAtHand: true });
