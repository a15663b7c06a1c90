import { createHash } from 'node:crypto';
import { strToU8, zipSync } from 'fflate';
import { readKnownNames } from '../../build/python-names.ts';
import { readBlobOnNode } from '../../src/disk/blobs.ts';
import { indexesFor } from '../../src/disk/python/indexes.ts';
import { pythonPackagesOn } from '../../src/disk/python/packages.ts';
import { createDiskStore } from '../../src/disk/store.ts';
import { emptyEnvironment, normalizedName } from '../../src/python/environment.ts';
import { createPythonPackages } from '../../src/python/packages/service.ts';
import { CORS, startServer } from './server.js';

const sha256Of = (bytes) => createHash('sha256').update(bytes).digest('hex');

let knownNames;
const loadKnownNames = async () => (knownNames ??= readKnownNames());

/** Reads the archives of made-up and of real distributions alike. */
export const readWheelBlob = (blob, start, end) =>
  blob.bytesAtHand?.subarray(start, end) ?? readBlobOnNode(blob, start, end);

/**
 * A made-up release as a file. It has a `name` and a `version`, and may have `files` (text by path), `requires`,
 * `extras`, `requiresPython` and a wheel's `tag`. With `sdist` it is a source archive, and `bytes` replace its content.
 */
export function wheelOf({
  name,
  version,
  files,
  requires = [],
  extras = [],
  requiresPython,
  tag = 'py3-none-any',
  sdist,
  bytes,
}) {
  const module = normalizedName(name).replaceAll('-', '_');
  const metadata = [
    'Metadata-Version: 2.1',
    `Name: ${name}`,
    `Version: ${version}`,
    `Summary: The made-up ${name}`,
    ...(requiresPython ? [`Requires-Python: ${requiresPython}`] : []),
    ...extras.map((extra) => `Provides-Extra: ${extra}`),
    ...requires.map((requirement) => `Requires-Dist: ${requirement}`),
    '',
  ].join('\n');
  const info = `${module}-${version}.dist-info`;
  const contents = {
    ...(files ?? { [`${module}/__init__.py`]: '' }),
    [`${info}/METADATA`]: metadata,
    [`${info}/WHEEL`]: `Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: ${tag}\n`,
  };
  contents[`${info}/RECORD`] = [...Object.keys(contents), `${info}/RECORD`]
    .map((path) => `${path},,\n`)
    .join('');
  const entries = Object.entries(contents).map(([path, text]) => [
    path,
    typeof text === 'string' ? strToU8(text) : text,
  ]);
  return {
    filename: `${module}-${version}${sdist ? '.tar.gz' : `-${tag}.whl`}`,
    bytes: Buffer.from(bytes ?? zipSync(Object.fromEntries(entries), { mtime: '2020-01-01' })),
    metadata,
    contents,
  };
}

/** The files of a virtual environment that has these made-up releases installed, by path. */
export function environmentFiles(releases, folder = '.venv', python = '3.12') {
  const installed = releases
    .flatMap((release) => Object.entries(wheelOf(release).contents))
    .map(([path, text]) => [`${folder}/lib/python${python}/site-packages/${path}`, text]);
  return { [`${folder}/pyvenv.cfg`]: `version_info = ${python}.1\n`, ...Object.fromEntries(installed) };
}

const attribute = (name, value) =>
  value
    ? ` ${name}="${String(value === true ? '' : value).replace(/[&<>"]/g, (sign) => `&#${sign.charCodeAt(0)};`)}"`
    : '';

const pageOf = (files) =>
  `<!DOCTYPE html>${files.map(
    ({ url, hashes, filename, yanked, 'requires-python': python }) =>
      `<a${attribute('href', url + (hashes.sha256 ? `#sha256=${hashes.sha256}` : ''))}${attribute('data-requires-python', python)}${attribute('data-yanked', yanked)}>${filename}</a>`,
  )}`;

/**
 * A package index of made-up releases, whose simple API is at `simple`. Beside what `wheelOf` takes, a release may have
 * `yanked`, `published`, and `listed` fields that replace the true ones. With `html` the index has no JSON, and without
 * `metadata` it serves none apart. While `fault(request, response)` returns true, it has answered.
 */
export async function startIndex(releases, { html = false, metadata = true } = {}) {
  const [listings, routes] = [new Map(), new Map()];
  const index = await startServer((request, response) => {
    response.setHeaders(new Headers(CORS));
    if (index.fault?.(request, response)) return;
    const files = listings.get(request.url);
    const body = files
      ? html
        ? pageOf(files)
        : JSON.stringify({ files })
      : routes.get(decodeURIComponent(request.url));
    response.writeHead(body ? 200 : 404).end(body);
  });

  function publish(release) {
    const { name, requiresPython, yanked = false, published = '2020-01-01T00:00:00Z', listed } = release;
    const wheel = wheelOf(release);
    const path = `/simple/${normalizedName(name)}/`;
    routes.set(`/files/${wheel.filename}`, wheel.bytes);
    if (metadata) routes.set(`/files/${wheel.filename}.metadata`, wheel.metadata);
    const file = {
      filename: wheel.filename,
      url: `../../files/${encodeURIComponent(wheel.filename)}`,
      hashes: { sha256: sha256Of(wheel.bytes) },
      'requires-python': requiresPython,
      'upload-time': published,
      size: wheel.bytes.length,
      yanked,
      ...listed,
    };
    listings.set(path, [...(listings.get(path) ?? []), file]);
  }
  releases.forEach(publish);
  return Object.assign(index, { simple: `${index.url}/simple/`, routes, publish });
}

/** The installer, on an index whose simple API is at `url`. Its cache is the Map `kept`. */
export function pythonPackagesFrom(url, { kept = new Map(), ...options } = {}) {
  const store = { get: async (key) => kept.get(key), set: async (key, value) => void kept.set(key, value) };
  return createPythonPackages({
    url,
    relayed: true,
    fetch,
    store,
    loadKnownNames,
    now: Date.now,
    firstRetryMs: 1,
    ...options,
  });
}

/** An `Environment` of made-up releases. By default each of them is asked for. */
export async function madeUpEnvironment(
  releases,
  add = releases.map(({ name, version }) => `${name}==${version}`),
) {
  const index = await startIndex(releases);
  return pythonPackagesFrom(index.simple)
    .install({ lock: emptyEnvironment().lock, add })
    .finally(index.close);
}

let real;

/** The installer, on the configured index, with its cache in .cache/. */
export const realPythonPackages = () =>
  (real ??= pythonPackagesOn(indexesFor(), { store: createDiskStore('.cache/wheels'), loadKnownNames }));

/** An `Environment` of real releases, such as `['six==1.16.0']`. Its archives are read with `readWheelBlob`. */
export const realEnvironment = (add) => realPythonPackages().install({ lock: emptyEnvironment().lock, add });
