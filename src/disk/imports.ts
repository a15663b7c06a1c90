import { dirname, join, relative } from 'pathe';
import ts from 'typescript';
import { Failure } from '../core/failure.ts';
import { LIMITS } from '../core/limits.ts';
import { isDeclarationFile } from '../packages/archive.ts';
import { readText } from '../packages/file-view.ts';
import { splitSpecifier } from '../packages/names.ts';
import { isBuiltin } from '../packages/node/builtin-names.ts';
import { isRelative } from '../packages/node/resolve.ts';
import { specifiersIn } from '../pasted/imports.ts';
import { isSourceFile, type Project } from '../symbols/project.ts';
import { declaresTests, impliedPackages } from '../symbols/setting/frameworks.ts';
import {
  isAsset,
  localFileOf,
  usualAliases,
  withoutQuery,
  type Aliases,
} from '../symbols/setting/specifiers.ts';
import { settingIn } from '../symbols/setting/tsconfig.ts';
import { surroundingsOfTest } from '../symbols/tests/surroundings.ts';
import { hostOver } from './configs.ts';
import type { Disk } from './disk.ts';
import { shown, toDisk } from './paths.ts';
import { readSource } from './read-source.ts';
import { homeFor, seenFrom, standingOf } from './standing.ts';
import type { Supplies } from './supplies.ts';

/** All that a program is made of. Paths are absolute. */
export interface Reached {
  /** `isOwn` is false for the sources of a local package, which are run and not judged. */
  files: Map<string, { text: string; isOwn: boolean }>;
  /** The file that each alias and each local package's name led to. */
  aliases: Map<string, string>;
  packages: { name: string; from: string }[];
}

export function configSettingOf(disk: Disk, supplies: Supplies, root: string, file: string) {
  const home = homeFor(disk, root, file);
  const { config } = standingOf(seenFrom(disk, supplies, home), home, file);
  const { aliases, ...rest } = settingIn(config?.options ?? {}, '/', home.folder);
  const absolute = Object.entries(aliases).map(([pattern, places]) => [
    pattern,
    places.map((place) => `/${place}`),
  ]);
  return {
    ...rest,
    home,
    aliases: { ...usualAliases(home.folder), ...Object.fromEntries(absolute) } as Aliases,
  };
}

/** Follows the imports of `entry` through the project's files, with `given` laid over them. */
export function reachedFrom(
  disk: Disk,
  supplies: Supplies,
  project: Project,
  given: Record<string, string>,
  entry: string,
) {
  const { root, view, sourcePaths: paths } = project;
  const over = new Map(Object.entries(given).map(([name, text]) => [join(root, name), text]));
  const has = (path: string) =>
    over.has(path) || (view.kind(path) === 'file' && !path.includes('/node_modules/'));
  const reached: Reached = {
    files: new Map([[join(root, entry), { text: given[entry]!, isOwn: true }]]),
    aliases: new Map(),
    packages: [],
  };

  /** A local package is run from its sources where it has no build, and so is what `#name` stands for. */
  function sourceFor(specifier: string, from: string) {
    const options = {
      module: ts.ModuleKind.Preserve,
      moduleResolution: ts.ModuleResolutionKind.Bundler,
      allowJs: true,
      paths,
      pathsBasePath: root,
    };
    const file = ts.resolveModuleName(specifier, from, options, hostOver(view)).resolvedModule
      ?.resolvedFileName;
    const isSource =
      file &&
      (specifier.startsWith('#') || /\.([cm]?tsx?|jsx)$/.test(file) || Object.hasOwn(paths ?? {}, specifier));
    return isSource && has(file) && !isDeclarationFile(file) ? file : undefined;
  }

  const textAt = (path: string) => over.get(join(root, path)) ?? readText(view, join(root, path));
  const ofTest = declaresTests(given[entry]!) ? surroundingsOfTest(textAt, entry) : undefined;
  function addUnjudged(path: string | undefined) {
    if (path && !reached.files.has(join(root, path)))
      reached.files.set(join(root, path), { text: textAt(path)!, isOwn: false });
  }
  ofTest?.scripts.forEach(addUnjudged);
  for (const specifier of ofTest?.packages ?? [])
    reached.packages.push({ name: splitSpecifier(specifier).name, from: dirname(join(root, entry)) });

  for (const [file, { text, isOwn }] of reached.files) {
    if (reached.files.size > LIMITS.importedFiles)
      throw new Failure(
        'LIMIT_EXCEEDED',
        `${entry} imports more than ${LIMITS.importedFiles} files, which is the limit.`,
      );
    if (!isSourceFile(file)) continue;
    const { aliases } = configSettingOf(disk, supplies, root, file);
    for (const name of impliedPackages(text)) reached.packages.push({ name, from: dirname(file) });
    for (const specifier of specifiersIn(text).filter(isBuiltin))
      addUnjudged(ofTest?.manualMockOf(specifier));
    for (const specifier of specifiersIn(text).filter((each) => !isBuiltin(each))) {
      const { name } = splitSpecifier(specifier);
      const found =
        localFileOf(has, file, specifier, aliases)?.path ??
        (isRelative(specifier) ? undefined : sourceFor(specifier, file));
      addUnjudged(ofTest?.manualMockOf(specifier, found && relative(root, found)));
      if (!found) reached.packages.push({ name, from: dirname(file) });
      if (found && !isRelative(specifier)) reached.aliases.set(withoutQuery(specifier), found);
      if (!found || reached.files.has(found)) continue;
      // An image or a font is not text, and only its being there matters.
      const isText = !isAsset(found) || /\.(css|svg)$/.test(found) || specifier.includes('?raw');
      reached.files.set(found, {
        text: over.get(found) ?? (isText ? readSource(toDisk(found), shown(found)) : ''),
        isOwn: isOwn && !project.installed(name)?.isLocal,
      });
    }
  }
  ofTest?.data.forEach(addUnjudged);
  return reached;
}
