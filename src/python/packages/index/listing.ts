import { Parser } from 'htmlparser2';
import { z } from 'zod';
import { jsonIfValid } from '../../../core/json.ts';

export const LISTING_TYPES = 'application/vnd.pypi.simple.v1+json, text/html;q=0.1';

const hashes = z.object({ sha256: z.string().optional() });

/** One file of a distribution, as the JSON form of the simple API (PEP 691) has it. */
const listedFile = z.object({
  filename: z.string(),
  url: z.string(),
  hashes: hashes.nullish(),
  'requires-python': z.string().nullish(),
  'core-metadata': z.union([z.boolean(), hashes]).nullish(),
  'upload-time': z.string().nullish(),
  size: z.number().nullish(),
  yanked: z.union([z.boolean(), z.string()]).nullish(),
});
export type ListedFile = z.infer<typeof listedFile>;

const listing = z.object({ files: z.array(listedFile) });

const hashIn = (text = '') => /(?:^|#)sha256=([\da-f]{64})/i.exec(text)?.[1];

function decoded(text: string) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

const RELEASE_FILE = /\.(whl|egg|zip|tgz|tar(\.\w+)?)$/i;
const LISTING_SIGN = /pypi:repository-version|\blinks for\b/i;

/**
 * The HTML form (PEP 503), which is all that many private indexes have. A proxy's page of error or of login is no
 * listing: taken for an empty one, it would prove that a real package does not exist.
 */
function filesInPage(html: string, address: string) {
  const files: ListedFile[] = [];
  let base = address;
  const parser = new Parser({
    onopentag(tag, { href, ...attributes }) {
      if (!href || !URL.canParse(href, base)) return;
      const url = new URL(href, base);
      if (tag === 'base') base = url.href;
      if (tag !== 'a') return;
      const metadata = attributes['data-core-metadata'] ?? attributes['data-dist-info-metadata'];
      files.push({
        filename: decoded(url.pathname.split('/').at(-1)!),
        url: url.href,
        hashes: { sha256: hashIn(url.hash) },
        'requires-python': attributes['data-requires-python'],
        'core-metadata':
          metadata === undefined ? undefined : metadata !== 'false' && { sha256: hashIn(metadata) },
        'upload-time': attributes['data-upload-time'],
        yanked: attributes['data-yanked'] === '' || attributes['data-yanked'],
      });
    },
  });
  parser.end(html);
  return files.some(({ filename }) => RELEASE_FILE.test(filename)) || LISTING_SIGN.test(html)
    ? files
    : undefined;
}

/** The files that an index lists at `address`, each with an absolute address. `undefined` if it is no listing. */
export function readListing(bytes: Uint8Array, address: string) {
  const text = new TextDecoder().decode(bytes).trimStart();
  const files = text.startsWith('<') ? filesInPage(text, address) : jsonIfValid(listing, text)?.files;
  return files?.flatMap((file) => {
    const url = URL.canParse(file.url, address) && new URL(file.url, address);
    return url && /^https?:$/.test(url.protocol) ? { ...file, url: url.href.split('#')[0]! } : [];
  });
}

/** Where a wheel's metadata is served apart from it (PEP 658). */
export const metadataAddress = (wheel: string) => wheel.replace(/(?=\?)|$/, '.metadata');
