import { unpackTar } from 'modern-tar';
import { toBase64 } from '../core/base64.ts';
import { Failure, messageOf } from '../core/failure.ts';
import { LIMITS, megabytes } from '../core/limits.ts';
import { gunzip } from './gunzip.ts';

type Bytes = Uint8Array<ArrayBuffer>;

const STRONGEST_FIRST = { sha512: 'SHA-512', sha384: 'SHA-384', sha256: 'SHA-256', sha1: 'SHA-1' };

export const integrityOf = async (tarball: Bytes, kind: keyof typeof STRONGEST_FIRST = 'sha512') =>
  `${kind}-${toBase64(new Uint8Array(await crypto.subtle.digest(STRONGEST_FIRST[kind], tarball)))}`;

export async function checkIntegrity(id: string, tarball: Bytes, integrity: string) {
  const promised = integrity.split(/\s+/);
  for (const prefix of Object.keys(STRONGEST_FIRST) as (keyof typeof STRONGEST_FIRST)[]) {
    if (!promised.some((hash) => hash.startsWith(`${prefix}-`))) continue;
    if (promised.includes(await integrityOf(tarball, prefix))) return;
    throw new Failure(
      'INTEGRITY_MISMATCH',
      `The tarball of ${id} does not match its published ${prefix} hash: it was damaged or altered on the way. Nothing was installed. Try again; if it persists, distrust this registry.`,
    );
  }
  throw new Failure('INTEGRITY_MISMATCH', `The registry gives no hash for ${id}, so it cannot be trusted.`);
}

/** The files of an npm tarball by path. Links are skipped and the first folder is dropped, as npm does. */
export async function unpack(id: string, tarball: Bytes) {
  const corrupt = (why: string) =>
    new Failure('CORRUPT_TARBALL', `The tarball of ${id} is corrupt: ${why}. Choose another version.`);
  const tooBig = `${id} unpacks to more than the limit of ${megabytes(LIMITS.unpackedBytes)}.`;
  const tar = await gunzip(tarball, LIMITS.unpackedBytes, tooBig).catch((error: unknown) => {
    throw error instanceof Failure ? error : corrupt('it is not valid gzip');
  });
  const entries = await unpackTar(tar).catch((error: unknown) => {
    throw corrupt(messageOf(error));
  });
  if (entries.length > LIMITS.filesInPackage)
    throw new Failure('LIMIT_EXCEEDED', `${id} has more than the limit of ${LIMITS.filesInPackage} files.`);

  const files = new Map<string, Uint8Array>();
  for (const { header, data } of entries) {
    if (header.type !== 'file') continue;
    const parts = header.name.split(/[\\/]/).filter((part) => part && part !== '.');
    if (parts.includes('..') || header.name.startsWith('/'))
      throw corrupt(`the path "${header.name}" leaves the package`);
    files.set(parts.slice(parts.length > 1 ? 1 : 0).join('/'), data ?? new Uint8Array());
  }
  if (!files.has('package.json')) throw corrupt('it has no package.json');
  return files;
}
