import { LRUCache } from 'lru-cache';
import { shareInFlight } from '../core/async.ts';
import { Failure } from '../core/failure.ts';
import { createGetter, type GetterOptions } from './getter.ts';
import { packumentSchema, publishedManifest, type Manifest, type Packument } from './manifest.ts';

export type RegistryOptions = GetterOptions;

const PACKUMENT_TTL_MS = 5 * 60_000;
const SHORT_PACKUMENT = 'application/vnd.npm.install-v1+json, application/json;q=0.8';
/** Any registry that mirrors the public one has this package. */
const CANARY = 'npm/latest';

const metadataPath = (name: string) => name.replace('/', '%2f');

export type Registry = ReturnType<typeof createRegistry>;

export function createRegistry(options: RegistryOptions) {
  const { url, relayed } = options;
  const { get, getOnce, getDocument, unreachable, isDown } = createGetter(options, 'registry', CANARY);
  const packuments = new LRUCache<string, Packument>({ max: 40, ttl: PACKUMENT_TTL_MS });
  const sharePackument = shareInFlight<Packument>();

  async function getJson(path: string, what: string, accept = 'application/json'): Promise<unknown> {
    const answer = await getDocument(path, what, accept);
    try {
      return answer && JSON.parse(new TextDecoder().decode(answer.bytes));
    } catch {
      throw unreachable(what, 'its answer is not JSON');
    }
  }

  async function fetchPackument(name: string, accept?: string) {
    const json = await getJson(metadataPath(name), name, accept);
    if (json === undefined)
      throw new Failure(
        'PACKAGE_NOT_FOUND',
        `There is no package named "${name}" in the registry. Check the spelling.`,
      );
    const parsed = packumentSchema.safeParse(json);
    if (parsed.data && Object.keys(parsed.data.versions).length) return parsed.data;
    // A proxy's own message may come with a 200, and says nothing about the package.
    if (!parsed.data || !(parsed.data.name ?? parsed.data.time.unpublished))
      throw unreachable(name, 'its answer does not describe a package');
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
        const answer = await getOnce(`${metadataPath(name)}/${versionOrLatest}`, name);
        return answer && publishedManifest.parse(JSON.parse(new TextDecoder().decode(answer.bytes)));
      } catch {
        return undefined;
      }
    },

    async tarball(manifest: Manifest, signal?: AbortSignal) {
      const id = `${manifest.name}@${manifest.version}`;
      const answer = await get(tarballAddress(manifest), `the tarball of ${id}`, { signal });
      if (answer) return answer.bytes;
      throw new Failure(
        'VERSION_NOT_FOUND',
        `The registry has no tarball for ${id}. Choose another version.`,
      );
    },
  };
}
