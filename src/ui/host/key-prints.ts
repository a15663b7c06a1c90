import { sha256 } from '@noble/hashes/sha2.js';
import { mapStrings } from '../../agent/secrets.ts';
import { toBase64 } from '../../core/base64.ts';
import { loadSettings, saveSettings, type Settings } from './settings.ts';

// A key that is not remembered is gone after a reload, and may still be in a file. Its print finds it there again.

const KEPT_PRINTS = 8;

type Print = Settings['keyPrints'][number];

const hashOf = (salt: string, text: string) =>
  toBase64(sha256(new TextEncoder().encode(salt + text)).subarray(0, 9));

const isPrintOf = ({ salt, hash }: Print, text: string) => hashOf(salt, text) === hash;

export function keepPrintsOf(secrets: string[]) {
  const { keyPrints } = loadSettings();
  const added = secrets
    .filter((secret) => !keyPrints.some((print) => isPrintOf(print, secret)))
    .map((secret) => {
      const salt = toBase64(crypto.getRandomValues(new Uint8Array(9)));
      return { first: secret[0]!, length: secret.length, salt, hash: hashOf(salt, secret) };
    });
  if (added.length) saveSettings({ keyPrints: [...keyPrints, ...added].slice(-KEPT_PRINTS) });
}

/** The keys that were once entered in this browser, and that `data` holds. */
export function earlierKeysIn(data: unknown) {
  const { keyPrints } = loadSettings();
  const found = new Set<string>();
  mapStrings(data, (text) => {
    for (const print of keyPrints)
      for (let at = text.indexOf(print.first); at >= 0; at = text.indexOf(print.first, at + 1)) {
        const candidate = text.slice(at, at + print.length);
        if (!/\s/.test(candidate) && isPrintOf(print, candidate)) found.add(candidate);
      }
    return text;
  });
  return [...found];
}
