import { createHash } from 'node:crypto';
import { gzipSync } from 'node:zlib';
import { packTar } from 'modern-tar';
import semver from 'semver';
import { CORS, startServer } from './server.js';

export async function tarballOf({ files = { 'index.js': '' }, bytes, published: _published, ...manifest }) {
  const entries = Object.entries({ 'package.json': JSON.stringify(manifest), ...files }).map(
    ([path, body]) => ({
      header: { name: `package/${path}`, size: Buffer.byteLength(body), mode: 0o644, mtime: new Date(0) },
      body,
    }),
  );
  return bytes ?? gzipSync(await packTar(entries));
}

/**
 * An npm registry of made-up packages. A release is its package.json, with `files`, and optionally
 * `published` or the tarball's `bytes`. While `fault(request, response)` returns true, it has answered.
 */
export async function startRegistry(releases) {
  const routes = new Map();
  const registry = await startServer((request, response) => {
    // As the public registry does, whose 404s have no such header.
    if (routes.has(decodeURIComponent(request.url.slice(1)))) response.setHeaders(new Headers(CORS));
    if (!registry.fault?.(request, response)) answer(request, response);
  });

  function answer(request, response) {
    const body = routes.get(decodeURIComponent(request.url.slice(1)));
    response
      .writeHead(body ? 200 : 404)
      .end(Buffer.isBuffer(body) ? body : JSON.stringify(body ?? { error: 'Not found' }));
  }

  async function publish(release) {
    const { files: _files, bytes: _bytes, published = '2020-01-01T00:00:00.000Z', ...manifest } = release;
    const { name, version, scripts } = manifest;
    const tarball = await tarballOf(release);
    const path = `${name}/-/${name.split('/').at(-1)}-${version}.tgz`;
    const integrity = `sha512-${createHash('sha512').update(tarball).digest('base64')}`;
    const entry = {
      ...manifest,
      ...(scripts && { hasInstallScript: true }),
      dist: { tarball: `${registry.url}/${path}`, integrity },
    };
    const packument = routes.get(name) ?? { name, versions: {}, time: {}, 'dist-tags': {} };
    packument.versions[version] = entry;
    packument.time[version] = published;
    const tag = semver.prerelease(version)?.[0] === 'next' ? 'next' : 'latest';
    if (semver.gte(version, packument['dist-tags'][tag] ?? version)) packument['dist-tags'][tag] = version;
    routes.set(name, packument).set(path, tarball).set(`${name}/${version}`, entry);
  }
  for (const release of releases) await publish(release);

  /** Keeps requests whose path has `part` waiting, until the function that it returns is called. */
  function hold(part) {
    const waiting = [];
    registry.fault = (request, response) => request.url.includes(part) && waiting.push([request, response]);
    return () => {
      registry.fault = undefined;
      for (const each of waiting) answer(...each);
    };
  }
  return Object.assign(registry, { routes, publish, hold });
}
