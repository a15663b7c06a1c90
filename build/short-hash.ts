import { createHash } from 'node:crypto';

/** A version for what a build has made, which changes when any of `parts` does. */
export const shortHash = (...parts: (string | Uint8Array)[]) =>
  parts
    .reduce((hash, part) => hash.update(part), createHash('sha256'))
    .digest('hex')
    .slice(0, 12);
