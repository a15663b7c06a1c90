import { LRUCache } from 'lru-cache';
import pLimit from 'p-limit';
import { shareInFlight, sleep } from '../core/async.ts';
import { backoffMs, createBreaker } from '../core/breaker.ts';
import { Failure, hasCode, messageOf, throwIfCancelled } from '../core/failure.ts';
import { LIMITS, megabytes } from '../core/limits.ts';
import { packumentSchema, publishedManifest, type Manifest, type Packument } from './manifest.ts';
import { readCapped } from '../core/read-capped.ts';

export interface RegistryOptions {
  /** An absolute address that ends in a slash. */
  url: string;
  /** The address is our same-origin relay, so tarballs must go through it too. */
  relayed?: boolean;
  fetch: typeof fetch;
  stallMs?: number;
  firstRetryMs?: number;
  now: () => number;
}

const CONCURRENT_REQUESTS = 12;
const ATTEMPTS = 3;
const PACKUMENT_TTL_MS = 5 * 60_000;
const SHORT_PACKUMENT = 'application/vnd.npm.install-v1+json, application/json;q=0.8';
/** Any registry that mirrors the public one has this package. */
const CANARY = 'npm/latest';

const metadataPath = (name: string) => name.replace('/', '%2f');

export type Registry = ReturnType<typeof createRegistry>;

export function createRegistry(options: RegistryOptions) {
  const { url, relayed, fetch, stallMs = 15_000, firstRetryMs = 400, now } = options;
  const breaker = createBreaker(ATTEMPTS, now);
  const isDown = () => breaker.openForMs() > 0;
  const limit = pLimit(CONCURRENT_REQUESTS);
  const packuments = new LRUCache<string, Packument>({ max: 40, ttl: PACKUMENT_TTL_MS });
  const sharePackument = shareInFlight<Packument>();

  const unreachable = (what: string, why: string) =>
    new Failure(
      'REGISTRY_UNREACHABLE',
      `Could not get ${what} from the registry: ${why}. Check the connection and the registry's address, then try again.`,
    );

  /** The body, or `undefined` if the registry says that there is no such thing. */
  async function getOnce(address: URL, what: string, init: RequestInit) {
    const stall = new AbortController();
    let timer: ReturnType<typeof setTimeout> | undefined;
    let answered = false;
    const heard = () => {
      clearTimeout(timer);
      timer = setTimeout(() => stall.abort(), stallMs);
    };
    try {
      heard();
      const signal = AbortSignal.any(init.signal ? [init.signal, stall.signal] : [stall.signal]);
      const response = await fetch(address, { ...init, signal });
      answered = true;
      // Unknown scopes have answered 401. So does a token that has expired, but then for every package.
      const isMissing =
        response.status === 404 ||
        (response.status === 401 && (await fetch(new URL(CANARY, url), { signal })).status !== 401);
      if (isMissing) return undefined;
      if (response.status === 401 || response.status === 403)
        throw new Failure(
          'REGISTRY_REFUSED',
          `The registry refused ${what} (HTTP ${response.status}). Check your access to it.`,
        );
      if (!response.ok || !response.body) throw unreachable(what, `it answered HTTP ${response.status}`);
      const tooBig = `Could not get ${what}: it is larger than the limit of ${megabytes(LIMITS.tarballBytes)}.`;
      return await readCapped(response.body, LIMITS.tarballBytes, tooBig, heard);
    } catch (error) {
      throwIfCancelled(init.signal ?? undefined);
      if (error instanceof Failure) throw error;
      if (stall.signal.aborted) throw unreachable(what, `it was silent for ${stallMs / 1000} s`);
      if (globalThis.navigator?.onLine === false) throw unreachable(what, 'this browser is offline');
      throw unreachable(what, answered ? 'its answer broke off' : messageOf(error));
    } finally {
      clearTimeout(timer);
    }
  }

  /** While the registry is down, what no cache holds gets a single try, whose success closes the breaker. */
  async function get(address: string, what: string, init: RequestInit = {}) {
    const attempts = isDown() ? 1 : ATTEMPTS;
    for (let attempt = 1; ; attempt++) {
      try {
        const bytes = await limit(getOnce, new URL(address, url), what, init);
        breaker.succeeded();
        return bytes;
      } catch (error) {
        if (!hasCode(error, 'REGISTRY_UNREACHABLE')) throw error;
        breaker.failed();
        if (attempt === attempts) throw error;
        await sleep(backoffMs(firstRetryMs, attempt - 1));
      }
    }
  }

  async function getJson(path: string, what: string, accept = 'application/json'): Promise<unknown> {
    const bytes = await get(path, what, { headers: { accept } });
    try {
      return bytes && JSON.parse(new TextDecoder().decode(bytes));
    } catch {
      throw unreachable(what, 'its answer is not JSON');
    }
  }

  /** The public registry's 404s carry no CORS header, so a browser reports them as a lost connection. */
  async function isHiddenNotFound(error: unknown) {
    if (relayed || !hasCode(error, 'REGISTRY_UNREACHABLE') || !/fetch|load failed/i.test(error.message))
      return false;
    const canary = await getOnce(new URL(CANARY, url), CANARY, { cache: 'no-store' }).catch(() => undefined);
    if (canary) breaker.succeeded();
    return Boolean(canary);
  }

  async function fetchPackument(name: string, accept?: string) {
    const json = await getJson(metadataPath(name), name, accept).catch(async (error: unknown) => {
      if (!(await isHiddenNotFound(error))) throw error;
    });
    if (json === undefined)
      throw new Failure(
        'PACKAGE_NOT_FOUND',
        `There is no package named "${name}" in the registry. Check the spelling.`,
      );
    const parsed = packumentSchema.safeParse(json);
    if (!parsed.success) throw unreachable(name, 'its answer does not describe a package');
    if (Object.keys(parsed.data.versions).length) return parsed.data;
    const state = parsed.data.time.unpublished ? 'was unpublished' : 'has no published version';
    throw new Failure('PACKAGE_NOT_FOUND', `The package "${name}" ${state}. Use another package.`);
  }

  function tarballAddress({ name, version, tarball }: Manifest) {
    if (!tarball) return `${name}/-/${name.replace(/^.*\//, '')}-${version}.tgz`;
    if (!relayed) return tarball;
    const { pathname } = new URL(tarball, url);
    return `.${pathname.slice(Math.max(0, pathname.lastIndexOf(`/${name}/-/`)))}`;
  }

  return {
    url,
    isDown,

    /** `full` adds publication times and the description, at several times the size. */
    async packument(name: string, detail: 'short' | 'full' = 'short') {
      const key = `${detail}:${name}`;
      const known = packuments.get(`full:${name}`) ?? packuments.get(key);
      if (known) return known;
      const packument = await sharePackument(key, () =>
        fetchPackument(name, detail === 'short' ? SHORT_PACKUMENT : undefined),
      );
      packuments.set(key, packument);
      return packument;
    },

    /** One version in a few kB. Any trouble gives `undefined`: the packument then tells what is wrong. */
    async manifest(name: string, versionOrLatest: string) {
      try {
        const address = new URL(`${metadataPath(name)}/${versionOrLatest}`, url);
        const bytes = await limit(getOnce, address, name, {});
        breaker.succeeded();
        return bytes && publishedManifest.parse(JSON.parse(new TextDecoder().decode(bytes)));
      } catch {
        return undefined;
      }
    },

    async tarball(manifest: Manifest, signal?: AbortSignal) {
      const id = `${manifest.name}@${manifest.version}`;
      const bytes = await get(tarballAddress(manifest), `the tarball of ${id}`, { signal });
      if (bytes) return bytes;
      throw new Failure(
        'VERSION_NOT_FOUND',
        `The registry has no tarball for ${id}. Choose another version.`,
      );
    },
  };
}
