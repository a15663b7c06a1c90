import semver from 'semver';
import { clip, takeWithin } from '../core/text.ts';
import { openArchive, type ReadBlob } from './archive.ts';
import { cautionsAbout } from './cautions.ts';
import type { Downloader } from './download.ts';
import { entryPoints } from './entry-points.ts';
import { readPackageJson } from './package-json.ts';
import { pickFromPackument, versionsOf } from './pick-version.ts';
import type { Registry } from './registry.ts';
import { ageInDays, type Reputation } from './reputation.ts';
import { parseSpec } from './spec.ts';

interface Parts {
  registry: Registry;
  download: Downloader;
  reputation: Reputation;
  readBlob: ReadBlob;
  now: () => number;
}

export function createPackageInfo({ registry, download, reputation, readBlob, now }: Parts) {
  return async function info(spec: string) {
    const { name, range } = parseSpec(spec);
    const packument = await registry.packument(name, 'full').catch(reputation.explain(name));
    const manifest = pickFromPackument(packument, name, range);
    const contents = await download(manifest);
    const archive = openArchive(contents.archive, readBlob);
    const entries = entryPoints(name, readPackageJson(archive.read('package.json')) ?? {}, archive.paths);

    const versions = versionsOf(packument);
    const stable = versions.filter((version) => !semver.prerelease(version));
    const published = packument.time[manifest.version];

    return {
      name,
      version: manifest.version,
      description: packument.description && clip(packument.description, 200),
      published: typeof published === 'string' ? published.slice(0, 10) : undefined,
      ageDays: ageInDays(packument, now()),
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
      warnings: [...(await reputation.look(name)), ...cautionsAbout({ manifest, contents })],
    };
  };
}
