import { statSync } from 'node:fs';
import { dirname, join, normalize } from 'pathe';
import { isDeclarationFile } from '../packages/archive.ts';
import { exportsMap, readPackageJson, targetsOf } from '../packages/package-json.ts';
import { isScriptFile } from '../symbols/project.ts';
import type { Disk } from './disk.ts';
import { toDisk } from './paths.ts';
import { ownFilesIn } from './walk.ts';

const BUILD_FOLDERS = /^((dist|lib|build|out|es|esm|cjs|mjs|types|typings|src)\/)+/;
const BUILD_ENDING = /(\.(esm?|cjs|umd|min|module|modern))*(\.d)?\.[cm]?[jt]sx?$/;
const SOURCE_ENDINGS = ['.ts', '.tsx', '.mts', '/index.ts', '/index.tsx', '.js', '.jsx', '/index.js'];

const isTypeScript = (path: string) => /\.[cm]?tsx?$/.test(path) && !isDeclarationFile(path);
const changedAt = (path: string) => statSync(toDisk(path), { throwIfNoEntry: false })?.mtimeMs ?? 0;

/** Where builds commonly take a file from. */
function sourcesOf(target: string) {
  const stem = normalize(target).replace(BUILD_FOLDERS, '').replace(BUILD_ENDING, '');
  return isTypeScript(target)
    ? [target]
    : ['src', 'source', 'lib', ''].flatMap((folder) =>
        SOURCE_ENDINGS.map((ending) => join(folder, stem + ending)),
      );
}

/** As `paths` in tsconfig.json: a local package's sources, if it has not been built or was changed since. */
export function sourcePathsOf(disk: Disk, name: string, folder: string): Record<string, string[]> {
  const { view } = disk;
  const { exports, types, main, bundled } = readPackageJson(view.read(`${folder}/package.json`)) ?? {};
  const isThere = (path: string) =>
    Boolean(view.kind(path.includes('*') ? dirname(path.replace(/\*.*/, 'x')) : path));
  const entries = Object.entries(exportsMap(exports ?? [types, main ?? 'index.js', bundled]))
    .map(([subpath, value]) => ({ subpath, targets: targetsOf(value).filter(isScriptFile) }))
    .filter(({ targets }) => targets.length)
    .map(({ subpath, targets }) => ({
      subpath,
      built: targets.filter((target) => !isTypeScript(target)).map((target) => join(folder, target)),
      sources: [...targets.filter(isTypeScript), ...targets, ...(subpath === '.' ? ['index.js'] : [])]
        .flatMap(sourcesOf)
        .map((source) => join(folder, source))
        .filter(
          (source) =>
            isThere(source) &&
            !targets.some((target) => !isTypeScript(target) && source === join(folder, target)),
        ),
    }));
  const telling = entries.find(({ subpath }) => !subpath.includes('*')) ?? entries[0];
  const built = telling?.built.find(isThere);
  const [source] = telling?.sources ?? [];
  if (!source) return {};
  if (built) {
    const files = isTypeScript(source)
      ? ownFilesIn(disk, dirname(source.replace(/\*.*/, 'x'))).filter(isTypeScript)
      : [];
    // Each is watched from here on, so that the next edit is seen.
    files.forEach(view.versionOf);
    if (!files.some((file) => changedAt(file) > changedAt(built))) return {};
  }
  return Object.fromEntries(
    entries.map(({ subpath, sources }) => [name + subpath.slice(1), [...new Set(sources)]]),
  );
}
