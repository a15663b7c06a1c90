import { dirname } from 'pathe';
import { globSync } from 'tinyglobby';
import { parse as parseYaml } from 'yaml';
import { z } from 'zod';
import { messageOf } from '../core/failure.ts';
import { oneLine } from '../core/text.ts';
import { readText } from '../packages/file-view.ts';
import { lenient } from '../packages/manifest.ts';
import type { Disk } from './disk.ts';
import { parseJsonc } from './jsonc.ts';
import { foldersFrom, shown, toDisk } from './paths.ts';

const ranges = lenient(z.record(z.string(), z.coerce.string()));
const catalogs = { catalog: ranges, catalogs: lenient(z.record(z.string(), ranges)) };
const workspaces = z.object({ packages: lenient(z.array(z.string())), ...catalogs });

const manifestSchema = z.object({
  name: lenient(z.string()),
  version: lenient(z.string()),
  dependencies: ranges,
  devDependencies: ranges,
  optionalDependencies: ranges,
  peerDependencies: ranges,
  overrides: z.unknown().optional(),
  workspaces: lenient(
    z.union([z.array(z.string()).transform((packages) => workspaces.parse({ packages })), workspaces]),
  ),
  ...catalogs,
});
export type HomeManifest = z.infer<typeof manifestSchema>;

/** A folder with a package.json, or the folder that was asked about where there is none. */
export interface Home {
  folder: string;
  manifest?: HomeManifest;
  /** The ranges of all its dependencies, by their folder name. */
  declared: Record<string, string>;
  problem?: string;
}

export const declaredBy = (manifest: HomeManifest | undefined) => ({
  ...manifest?.peerDependencies,
  ...manifest?.optionalDependencies,
  ...manifest?.devDependencies,
  ...manifest?.dependencies,
});

export const readManifest = (text: string) => manifestSchema.parse(parseJsonc(text));

export const unreadable = (path: string, error: unknown) =>
  `${shown(path)} cannot be read: ${oneLine(error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error).split('\n')[0]!).replace(/[.:]$/, '')}.`;

export const homeAt = (disk: Disk, folder: string): Home =>
  disk.memo(`home:${folder}`, () => {
    const text = readText(disk.view, `${folder}/package.json`);
    try {
      const manifest = text === undefined ? undefined : readManifest(text);
      return { folder, manifest, declared: declaredBy(manifest) };
    } catch (error) {
      return { folder, declared: {}, problem: unreadable(`${folder}/package.json`, error) };
    }
  });

/** The package that a folder is in. A package.json that only gives a `type` does not make one. */
export const homeOf = (disk: Disk, folder: string): Home | undefined =>
  disk.memo(`home-of:${folder}`, () => {
    const homes = [...foldersFrom(folder)].filter((each) => disk.view.kind(`${each}/package.json`));
    const isPackage = ({ manifest, declared }: Home) =>
      !manifest || manifest.name || manifest.workspaces || Object.keys(declared).length;
    const found = homes.find((each) => isPackage(homeAt(disk, each))) ?? homes[0];
    return found === undefined ? undefined : homeAt(disk, found);
  });

/** Packages that are installed together: a monorepo, or one package alone. */
export interface Repository {
  root: Home;
  /** Without the root. */
  members: Home[];
  /** The range that `catalog:name` stands for. */
  fromCatalog(alias: string, catalog: string): string | undefined;
  problem?: string;
}

const repositoryAt = (disk: Disk, folder: string): Repository =>
  disk.memo(`repository:${folder}`, () => {
    const root = homeAt(disk, folder);
    const path = `${folder}/pnpm-workspace.yaml`;
    let settings = { ...root.manifest, ...root.manifest?.workspaces };
    let problem;
    try {
      if (disk.view.kind(path)) settings = workspaces.parse(parseYaml(readText(disk.view, path) ?? '') ?? {});
    } catch (error) {
      problem = unreadable(path, error);
    }
    const patterns = (settings.packages ?? []).map((each) => `${each.replace(/\/$/, '')}/package.json`);
    const found = patterns.length
      ? globSync(patterns, { cwd: toDisk(folder), ignore: ['**/node_modules/**'] })
      : [];
    return {
      root,
      members: found
        .filter((each) => /^(?!\.\.).*\//.test(each))
        .sort()
        .map((each) => homeAt(disk, `${folder}/${dirname(each)}`)),
      fromCatalog: (alias, name) => (settings.catalogs?.[name || 'default'] ?? settings.catalog)?.[alias],
      problem,
    };
  });

export const repositoryOf = (disk: Disk, home: Home): Repository =>
  disk.memo(
    `repository-of:${home.folder}`,
    () =>
      [...foldersFrom(home.folder)]
        .map((folder) => repositoryAt(disk, folder))
        .find(({ members }) => members.some(({ folder }) => folder === home.folder)) ??
      repositoryAt(disk, home.folder),
  );

/** A package of a monorepo can use the dependencies of its root too. */
export const declaredFor = (disk: Disk, home: Home) => ({
  ...repositoryOf(disk, home).root.declared,
  ...home.declared,
});

export const isLocalRange = (range: string) =>
  /^(workspace:|link:|portal:|file:(?!.*\.(tgz|tar\.gz)$)|\.{0,2}\/)/.test(range);

/** The names that stand for folders of the user's. No registry is ever asked about one. */
export function localNamesIn({ root, members }: Repository) {
  const linked = [root, ...members].flatMap(({ declared }) =>
    Object.keys(declared).filter(
      (alias) => isLocalRange(declared[alias]!) || declared[alias]!.startsWith('file:'),
    ),
  );
  return [...members.flatMap(({ manifest }) => manifest?.name ?? []), ...linked];
}
