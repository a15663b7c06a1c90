import semver from 'semver';
import { clip, takeWithin } from '../core/text.ts';
import { openArchive, type ReadBlob } from './archive.ts';
import { cautionsAbout } from './cautions.ts';
import type { Downloader } from './download.ts';
import { entryPoints } from './entry-points.ts';
import { readPackageJson } from './package-json.ts';
import { pickFromPackument, versionsOf } from './pick-version.ts';
import type { Registry } from './registry.ts';
import { parseSpec } from './spec.ts';

const DAY_MS = 86_400_000;

interface Parts {
  registry: Registry;
  download: Downloader;
  readBlob: ReadBlob;
  now: () => number;
}

export function createPackageInfo({ registry, download, readBlob, now }: Parts) {
  return async function info(spec: string) {
    const { name, range } = parseSpec(spec);
    const packument = await registry.packument(name, 'full');
    const manifest = pickFromPackument(packument, name, range);
    const contents = await download(manifest);
    const archive = openArchive(contents.archive, readBlob);
    const entries = entryPoints(name, readPackageJson(archive.read('package.json')) ?? {}, archive.paths);

    const versions = versionsOf(packument);
    const stable = versions.filter((version) => !semver.prerelease(version));
    const times = Object.values(packument.time).map((time) => Date.parse(String(time)));
    const firstPublished = Math.min(...times.filter(Number.isFinite));
    const ageDays = Number.isFinite(firstPublished)
      ? Math.floor((now() - firstPublished) / DAY_MS)
      : undefined;
    const published = packument.time[manifest.version];

    return {
      name,
      version: manifest.version,
      description: packument.description && clip(packument.description, 200),
      published: typeof published === 'string' ? published.slice(0, 10) : undefined,
      ageDays,
      deprecated: manifest.deprecated && clip(manifest.deprecated, 300),
      bundledTypes: contents.hasTypes,
      versionCount: versions.length,
      versions: stable.slice(0, 8),
      newestOfEachMajor: stable
        .filter((version, at) => at === 0 || semver.major(version) !== semver.major(stable[at - 1]!))
        .slice(0, 12),
      tags: Object.fromEntries(takeWithin(Object.entries(packument['dist-tags']), 300)),
      entryPointCount: entries.length,
      entryPoints: takeWithin(entries, 1400),
      warnings: cautionsAbout({ manifest, contents }),
    };
  };
}
