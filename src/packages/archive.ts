import { LIMITS } from '../core/limits.ts';

/**
 * An unpacked package in one Blob, so that it reaches storage, the compiler and the sandbox without
 * being copied. The Blob has four sections, each read whole on first use: the index, what the compiler
 * reads, what a run reads, and the rest.
 */
export interface Archive {
  blob: Blob;
  /** Where each section ends. */
  ends: number[];
}

/** Such a package's types may take a gigabyte and many seconds, so they are not kept, nor read in other versions. */
export const isLarge = ({ archive }: { archive: Archive }) => archive.blob.size > LIMITS.largeBytes;

/** Module resolution and the compiler are synchronous, so this must be too. */
export interface ReadBlob {
  (blob: Blob, start: number, end: number): Uint8Array;
  /** A read waits for no other process, so nothing is gained by batches. */
  isAtHand?: boolean;
}

export const readBlobInWorker: ReadBlob = (blob, start, end) =>
  new Uint8Array(new FileReaderSync().readAsArrayBuffer(blob.slice(start, end)));

/** Taken now, because a program in the sandbox may replace it. */
const { Blob } = globalThis;
const SMALL_BYTES = 300_000;
const BATCH_BYTES = 4_000_000;

/** Each read waits for the browser's own process, so a tree's many small archives are read in batches. */
export function batched(readBlob: ReadBlob, archives: Archive[]): ReadBlob {
  const unread = new Set(archives.map(({ blob }) => blob).filter(({ size }) => size <= SMALL_BYTES));
  const read = new Map<Blob, Uint8Array>();
  function readBatch(first: Blob) {
    let size = 0;
    const batch = [...new Set([first, ...unread])].filter((blob) => (size += blob.size) <= BATCH_BYTES);
    const joined = new Blob(batch);
    const bytes = readBlob(joined, 0, joined.size);
    let offset = 0;
    for (const blob of batch) {
      read.set(blob, bytes.subarray(offset, (offset += blob.size)));
      unread.delete(blob);
    }
  }
  return (blob, start, end) => {
    if (unread.has(blob)) readBatch(blob);
    return read.get(blob)?.subarray(start, end) ?? readBlob(blob, start, end);
  };
}

type IndexEntry = [path: string, section: number, offset: number, size: number];

export const isDeclarationFile = (path: string) => /\.d\.[cm]?ts$/.test(path);
export const isJavaScriptFile = (path: string) => /\.[cm]?js$/.test(path);

const isManifest = (path: string) => /(^|\/)package\.json$/.test(path);
const sectionOf = (path: string) =>
  isDeclarationFile(path) || /(\.pyi|py\.typed)$/.test(path)
    ? 1
    : isJavaScriptFile(path) || path.endsWith('.py')
      ? 2
      : 3;

/** The bytes of an archive, and where its sections end. */
export function packBytes(files: Map<string, Uint8Array>) {
  const sections = [0, 1, 2, 3].map(() => ({ parts: [] as Uint8Array[], size: 0 }));
  const index: IndexEntry[] = [];
  const manifests: Record<string, string> = {};
  for (const [path, bytes] of files) {
    // Everything reads package.json first, so it travels in the index.
    if (isManifest(path)) manifests[path] = new TextDecoder().decode(bytes);
    const section = sections[sectionOf(path)]!;
    index.push([path, sectionOf(path), section.size, bytes.length]);
    section.parts.push(bytes);
    section.size += bytes.length;
  }
  const header = new TextEncoder().encode(JSON.stringify({ index, manifests }));
  sections[0] = { parts: [header], size: header.length };

  let end = 0;
  const ends = sections.map(({ size }) => (end += size));
  const joined = new Uint8Array(end);
  let offset = 0;
  for (const part of sections.flatMap(({ parts }) => parts)) {
    joined.set(part, offset);
    offset += part.length;
  }
  return { bytes: joined, ends };
}

export function packArchive(files: Map<string, Uint8Array>): Archive {
  const { bytes, ends } = packBytes(files);
  return { blob: new Blob([bytes]), ends };
}

export type OpenArchive = ReturnType<typeof openArchive>;

export function openArchive({ blob, ends }: Archive, readBlob: ReadBlob) {
  const sections: Uint8Array[] = [];
  const section = (at: number) => (sections[at] ??= readBlob(blob, ends[at - 1] ?? 0, ends[at]!));
  const { index, manifests } = JSON.parse(new TextDecoder().decode(readBlob(blob, 0, ends[0]!))) as {
    index: IndexEntry[];
    manifests: Record<string, string>;
  };
  const entries = new Map(index.map((entry) => [entry[0], entry]));
  return {
    paths: [...entries.keys()],
    has: (path: string) => entries.has(path),
    read(path: string) {
      const entry = entries.get(path);
      if (!entry) return undefined;
      if (isManifest(path)) return new TextEncoder().encode(manifests[path]);
      const [, at, offset, size] = entry;
      return section(at).subarray(offset, offset + size);
    },
  };
}
