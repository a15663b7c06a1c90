import { LRUCache } from 'lru-cache';
import { createHash } from 'node:crypto';
import { dirname, join, relative } from 'pathe';
import { z } from 'zod';
import { Failure } from '../core/failure.ts';
import { jsonIfValid } from '../core/json.ts';
import { LIMITS, megabytes } from '../core/limits.ts';
import { packBytes } from '../packages/archive.ts';
import { inspectContents } from '../packages/contents.ts';
import { readText } from '../packages/file-view.ts';
import type { PlacedPackage } from '../packages/installer.ts';
import { emptyLockfile } from '../packages/lockfile.ts';
import { typesPackageOf } from '../packages/names.ts';
import { readPackageJson } from '../packages/package-json.ts';
import type { Project, ProjectData, ProjectView } from '../symbols/project.ts';
import { packagesBeside } from '../symbols/setting/frameworks.ts';
import { deniesPackage } from '../workspace/policy.ts';
import { blobOfBytes } from './blobs.ts';
import type { Disk } from './disk.ts';
import { configSettingOf, reachedFrom } from './imports.ts';
import { installedFrom } from './installed.ts';
import { DISK, isInside } from './paths.ts';
import { homeOf, readManifest } from './repository.ts';
import type { Supplies } from './supplies.ts';

/** Where the files go that lie outside the project's folder. */
const LINKED = '__linked__';
const MAX_NESTING = 20;

const forOnePlatform = z.union([
  z.object({ os: z.array(z.string()) }),
  z.object({ cpu: z.array(z.string()) }),
]);

/** Lays the packages that `wanted` reach out as one node_modules without links, each as high as it can go. */
function layOut({ view, direct }: Project, wanted: { name: string; from: string; inside: string }[]) {
  const placed = new Map<string, { folder: string; name: string; version: string; isOptional: boolean }>();
  const skipped = new Set<string>();
  const queue = wanted.map((each) => ({ ...each, isOptional: false }));
  for (const { name: alias, from, inside, isOptional } of queue) {
    const installed = installedFrom(view, from, alias);
    const text = installed && readText(view, `${installed.folder}/package.json`);
    if (isOptional && (!installed || jsonIfValid(forOnePlatform, text))) skipped.add(alias);
    if (!installed || skipped.has(alias)) continue;
    const above = inside
      .split(/(?=\/node_modules\/)/)
      .map((_part, at, parts) => parts.slice(0, parts.length - at).join(''));
    const seen = [...above, ''].map((each) => placed.get(join(each, 'node_modules', alias))).find(Boolean);
    const path = join(seen ? inside : '', 'node_modules', alias);
    if (seen?.folder === installed.folder || placed.has(path) || above.length > MAX_NESTING) continue;
    placed.set(path, { ...installed, isOptional });
    const { dependencies, optionalDependencies = {}, peerDependencies } = readManifest(text ?? '{}');
    const { optionalPeers = [] } = readPackageJson(view.read(`${installed.folder}/package.json`)) ?? {};
    for (const name of Object.keys({ ...dependencies, ...optionalDependencies, ...peerDependencies }))
      if (!optionalPeers.includes(name) || direct.includes(name) || dependencies?.[name])
        queue.push({ name, from: installed.folder, inside: path, isOptional: name in optionalDependencies });
  }
  return { placed, skipped };
}

/** Makes a program of a project on disk into one that brings all that it needs, for the sandbox, which sees no disk. */
export function createStandAlone(disk: Disk, supplies: Supplies) {
  const packed = new LRUCache<string, Pick<PlacedPackage, 'archive' | 'hasNativeAddon' | 'integrity'>>({
    maxSize: LIMITS.unpackedBytes,
    sizeCalculation: ({ archive }) => archive.blob.size,
  });

  function pack(view: ProjectView, folder: string) {
    const isLocal = !folder.includes('/node_modules/');
    const names = () => view.filesOf(folder).filter((name) => !/\.map$|(^|\/)\.(env|npmrc)/.test(name));
    const versions = (isLocal ? names() : ['package.json']).map((name) =>
      view.versionOf(`${folder}/${name}`),
    );
    const state = JSON.stringify([folder, view.versionOf(folder), versions, disk.view.counts.layouts]);
    let contents = packed.get(state);
    if (!contents) {
      const files = new Map(
        names().map((name) => [name, view.read(`${folder}/${name}`) ?? new Uint8Array()]),
      );
      const { bytes, ends } = packBytes(files);
      contents = {
        archive: { blob: blobOfBytes(bytes), ends },
        hasNativeAddon: inspectContents(files).hasNativeAddon,
        // Caches that outlast this process go by it, so a file that was patched by hand must change it.
        integrity: `disk-${createHash('sha256').update(bytes).digest('hex')}`,
      };
      packed.set(state, contents);
    }
    return contents;
  }

  return (project: Project, data: ProjectData, entry: string) => {
    const { root, view } = project;
    const reached = reachedFrom(disk, supplies, project, data.files, entry);
    const pathOf = (file: string) =>
      isInside(root, file) ? relative(root, file) : LINKED + file.slice(DISK.length);
    const { home, isNode, jsxImportSource } = configSettingOf(disk, supplies, root, join(root, entry));

    const named = [
      ...reached.packages,
      ...(jsxImportSource ? [{ name: jsxImportSource, from: dirname(join(root, entry)) }] : []),
    ];
    const isThere = ({ name, from }: (typeof named)[number]) => installedFrom(view, from, name);
    const wanted = named.flatMap((each) => [
      each,
      ...(isThere(each) ? packagesBeside(each.name) : []).map((name) => ({ ...each, name })),
    ]);
    // Where two of the repository's packages need different versions, the second gets its own.
    const withTypes = wanted.flatMap(({ name, from }) => {
      const inside = pathOf(homeOf(disk, from)?.folder ?? from);
      return [name, typesPackageOf(name)].map((each) => ({ name: each, from, inside }));
    });
    const { placed, skipped } = layOut(
      project,
      withTypes.sort((a, b) => Number(a.inside !== '') - Number(b.inside !== '')),
    );
    const lockfile = emptyLockfile();
    let size = 0;
    const packages = [...placed].map(([path, { folder, name, version, isOptional }]) => {
      if (deniesPackage(supplies.policy, name))
        throw new Failure(
          'POLICY_DENIED',
          `This workspace's policy does not allow "${name}", which the code would load. Only the user can change the policy.`,
        );
      const contents = pack(view, folder);
      if ((size += contents.archive.blob.size) > LIMITS.unpackedBytes)
        throw new Failure(
          'RUNTIME_UNAVAILABLE',
          `its packages are larger than the limit of ${megabytes(LIMITS.unpackedBytes)}.`,
        );
      lockfile.packages[path] = {
        version,
        integrity: contents.integrity,
        ...(isOptional && { optional: true }),
      };
      return { path, name, version, ...contents };
    });
    for (const alias of skipped)
      lockfile.packages[`node_modules/${alias}`] ??= { version: '0.0.0', integrity: '' };

    const compilerOptions = {
      module: isNode === undefined ? undefined : isNode ? 'nodenext' : 'preserve',
      jsxImportSource,
      paths: Object.fromEntries(
        [...reached.aliases].map(([specifier, file]) => [specifier, [`./${pathOf(file)}`]]),
      ),
    };
    const own = jsonIfValid(z.looseObject({}), readText(view, `${home.folder}/package.json`));
    // TypeScript is always an ES module here, as it is in the tools.
    const manifest = JSON.stringify({ ...own, ...((!own || !entry.endsWith('.js')) && { type: 'module' }) });
    const files = {
      ...data.files,
      ...Object.fromEntries([...reached.files].map(([file, { text }]) => [pathOf(file), text])),
      [pathOf(`${home.folder}/package.json`)]: manifest,
      'tsconfig.json': JSON.stringify({ compilerOptions }),
    };
    const direct = [...new Set(wanted.map(({ name }) => name))].filter((name) =>
      placed.has(`node_modules/${name}`),
    );
    return { data: { packages, direct, files, target: data.target, fragment: data.fragment }, lockfile };
  };
}
