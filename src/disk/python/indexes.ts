import { LRUCache } from 'lru-cache';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, statSync } from 'node:fs';
import { unescape } from 'node:querystring';
import { Failure } from '../../core/failure.ts';
import { LIMITS } from '../../core/limits.ts';
import { readCapped } from '../../core/read-capped.ts';
import { normalizedName } from '../../python/environment.ts';
import {
  LISTING_TYPES,
  metadataAddress,
  readListing,
  type ListedFile,
} from '../../python/packages/index/listing.ts';
import { indexConfigFor, type IndexConfig } from './index-config.ts';
import { fetchFor, splitCredentials, type IndexRequest } from './index-fetch.ts';

/** The user's Python package indexes, seen as one. Their credentials and the addresses of their files stay in here. */
export interface Indexes {
  /** The default one. It ends in a slash, and holds no credentials. */
  url: string;
  /** Differs for another set of indexes. */
  id: string;
  /**
   * Answers as an index does: `name/` with a listing in JSON, and `name/file` with a file that is listed there. No
   * other address can be reached through it. An answer that is an error has no body.
   */
  request(path: string, init: IndexRequest): Promise<Response>;
}

type Files = Map<string, { file: ListedFile; index: string }>;

const PATH = /^([a-z\d][\w.-]*)\/(?:([\w.!+%-]+\.whl)(\.metadata)?)?$/i;
/** An index may sign the addresses of its files, for a short time. */
const ADDRESS_TTL_MS = 60_000;
const KEPT_FILES = 100_000;

function folderAddress(written: string) {
  if (URL.canParse(written)) return written.replace(/\/?$/, '/');
  throw new Failure(
    'REGISTRY_REFUSED',
    "An index in pip's or uv's configuration is not an address. Mend it.",
  );
}

/** A 401 would make a browser ask the user for a password of the relay's. */
const refusal = ({ status, retryAfter }: { status: number; retryAfter?: string | null }) =>
  new Response(null, {
    status: status === 401 ? 403 : status < 400 ? 502 : status,
    headers: retryAfter ? { 'retry-after': retryAfter } : {},
  });

export function indexesOf({ urls, merges, assigned, local = [], certificates }: IndexConfig): Indexes {
  // As text, because the HTTP library would spell out a Buffer byte by byte for each request.
  const ca =
    certificates && existsSync(certificates) && statSync(certificates).isFile()
      ? readFileSync(certificates, 'utf8')
      : undefined;
  const listed = new LRUCache<string, Files>({
    ttl: ADDRESS_TTL_MS,
    maxSize: KEPT_FILES,
    sizeCalculation: ({ size }) => size + 1,
  });

  /** The files of a distribution, or the answer to pass on if an index did not give them. */
  async function list(name: string, signal?: AbortSignal): Promise<Files | Response> {
    const files: Files = new Map();
    for (const index of (assigned?.has(name) ? [assigned.get(name)!] : urls).map(folderAddress)) {
      const { status, body, url, retryAfter } = await fetchFor(
        index,
        `${index}${name}/`,
        { accept: LISTING_TYPES, signal },
        ca,
      );
      if (status === 404) continue;
      // To go on to the next index would hand a private name to whoever registers it there.
      if (!body) return refusal({ status, retryAfter });
      const found = readListing(
        await readCapped(body, LIMITS.tarballBytes, `The listing of ${name} is too large.`),
        url,
      );
      if (!found) return refusal({ status: 502 });
      for (const file of found) if (!files.has(file.filename)) files.set(file.filename, { file, index });
      if (files.size && !merges) break;
    }
    listed.set(name, files);
    return files.size ? files : refusal({ status: 404 });
  }

  return {
    url: splitCredentials(folderAddress(urls.at(-1)!)).url.href,
    id: createHash('sha256')
      .update(JSON.stringify([urls, [...(assigned ?? [])]]))
      .digest('hex')
      .slice(0, 16),
    async request(path, { method, signal }) {
      const [, written, wheel, isMetadata] = PATH.exec(path) ?? [];
      if (!written) return new Response(null, { status: 400 });
      const name = normalizedName(written);
      if (local.includes(name))
        throw new Failure(
          'POLICY_DENIED',
          `"${name}" is a package of this project, so no index is asked about it.`,
        );
      const files = (wheel && listed.get(name)) || (await list(name, signal));
      if (files instanceof Response) return files;
      if (!wheel) {
        const relative = [...files.values()].map(({ file }) => ({
          ...file,
          url: encodeURIComponent(file.filename),
        }));
        return Response.json({ meta: { 'api-version': '1.0' }, name, files: relative });
      }
      const { file, index } = files.get(unescape(wheel)) ?? {};
      if (!file) return new Response(null, { status: 404 });
      const answer = await fetchFor(
        index!,
        isMetadata ? metadataAddress(file.url) : file.url,
        { method, signal },
        ca,
      );
      return answer.status === 200 ? new Response(answer.body) : refusal(answer);
    },
  };
}

/** The indexes that uv or pip would use in a folder. */
export const indexesFor = (folder = '.') => indexesOf(indexConfigFor(folder));
