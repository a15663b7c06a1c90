import { dirname, extname, relative } from 'pathe';
import { applyChanges } from '../core/text.ts';
import { isRelative } from '../packages/node/resolve.ts';
import type { Environment } from './environment.ts';
import type { ProjectData } from './project.ts';
import { localFileOf, usualAliases, withoutQuery, type Aliases } from './setting/specifiers.ts';
import { nearestFile, tsconfigFor } from './setting/tsconfig.ts';

/** By the path of each file of code, the modules that it names. `start` is the offset of the opening quote. */
export type NamedModules = Record<string, { text: string; start: number }[]>;

/** The ways to name `path` in `from`, those most like `written` first. `old` is the file that `written` named. */
function spellingsOf(path: string, from: string, written: string, old: string, aliases: Aliases) {
  const stem = path.slice(0, path.length - extname(path).length);
  const asCompiled = path.replace(/\.([cm]?)tsx?$/, '.$1js');
  const isBare = !/\.([cm]?[jt]sx?)$/.test(written) && !written.endsWith(extname(old));
  const leavesOutIndex = !/(^|\/)index$/.test(written);
  const places = isBare
    ? [...(leavesOutIndex ? [stem.replace(/\/index$/, '')] : []), stem, path]
    : [written.endsWith(extname(old)) ? path : asCompiled];
  const relatively = (place: string) =>
    relative(dirname(`/${from}`), `/${place}`).replace(/^(?!\.\.?(\/|$))/, './');
  const byAlias = (place: string) =>
    Object.entries(aliases).flatMap(([pattern, targets]) =>
      written.startsWith(pattern.split('*')[0]!) && pattern.endsWith('*')
        ? targets
            .map((target) => target.slice(0, -1))
            .filter((folder) => place.startsWith(folder))
            .map((folder) => pattern.slice(0, -1) + place.slice(folder.length))
        : [],
    );
  return [
    ...(isRelative(written) ? [] : places.flatMap(byAlias)),
    ...places.map(relatively),
    relatively(path),
  ];
}

/** By its new path, each file whose imports must change once the files of `moved` have their new paths. */
export function importsAfterMove(
  env: Environment,
  files: ProjectData['files'],
  named: NamedModules,
  moved: Record<string, string>,
) {
  const placeOf = (path: string) => (Object.hasOwn(moved, path) ? moved[path]! : path);
  const after = new Set(Object.keys(files).map(placeOf));
  const existed = (path: string) => Object.hasOwn(files, path);
  const aliasesOf = (path: string) => ({
    ...usualAliases(dirname(nearestFile(existed, path, ['tsconfig.json', 'jsconfig.json']) ?? '')),
    ...tsconfigFor(env, files, path)?.aliases,
  });
  const changed: Record<string, string> = {};
  for (const [path, specifiers] of Object.entries(named)) {
    const aliases = aliasesOf(path);
    const changes = specifiers.flatMap(({ text: whole, start }) => {
      const written = withoutQuery(whole);
      const old = localFileOf(existed, path, written, aliases);
      if (!old) return [];
      const wanted = placeOf(old.path);
      const leadsThere = (specifier: string) =>
        localFileOf((each) => after.has(each), placeOf(path), specifier, aliases)?.path === wanted;
      if (leadsThere(written)) return [];
      const spelling = spellingsOf(wanted, placeOf(path), written, old.path, aliases).find(leadsThere)!;
      return { start: start + 1, end: start + 1 + written.length, text: spelling.replace(/['"\\]/g, '\\$&') };
    });
    if (changes.length) changed[placeOf(path)] = applyChanges(files[path]!, changes);
  }
  return changed;
}
