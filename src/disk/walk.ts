import ignore from 'ignore';
import { readText } from '../packages/file-view.ts';
import type { Disk } from './disk.ts';
import { foldersFrom } from './paths.ts';
import { isEnvironment } from './python/homes.ts';

/** What package managers and Git keep in a project. */
const NEVER_OWN =
  /^(node_modules|\.git|\.yarn|\.pnpm-store|\.pnp\..*|__pycache__|__pypackages__|site-packages|\.[tn]ox|\.eggs)$/;

/** The rules that hold in a folder, the nearest first. Those above a Git repository do not reach into it. */
function rulesFor(disk: Disk, folder: string): { folder: string; rules: ignore.Ignore }[] {
  return disk.memo(`ignore:${folder}`, () => {
    const text = readText(disk.view, `${folder}/.gitignore`);
    const [, parent] = foldersFrom(folder);
    const own = text ? [{ folder, rules: ignore({ ignorecase: false }).add(text) }] : [];
    return [...own, ...(parent && !disk.view.kind(`${folder}/.git`) ? rulesFor(disk, parent) : [])];
  });
}

/** Whether a .gitignore leaves out the path, which need not exist. One that ends in a slash is a folder. */
export function isIgnored(disk: Disk, path: string) {
  const [, parent] = foldersFrom(path.replace(/\/$/, ''));
  for (const { folder, rules } of parent ? rulesFor(disk, parent) : []) {
    const { ignored, unignored } = rules.test(path.slice(folder.length + 1));
    if (ignored || unignored) return ignored;
  }
  return false;
}

/** The project's own files in a folder and below it. Links are not followed, and a dead one is listed. */
export function ownFilesIn(disk: Disk, top: string): string[] {
  const { view } = disk;
  // A folder that was asked for by name is wanted, even where it is ignored as a whole.
  const isLeftOut = isIgnored(disk, `${top}/`) ? () => false : (path: string) => isIgnored(disk, path);
  const filesIn = (folder: string): string[] =>
    view.list(folder).flatMap((name) => {
      const path = `${folder}/${name}`;
      if (NEVER_OWN.test(name)) return [];
      if (view.kind(path) !== 'directory') return isLeftOut(path) ? [] : [path];
      return view.realPathOf(path) !== path || isLeftOut(`${path}/`) || isEnvironment(view.list(path))
        ? []
        : filesIn(path);
    });
  return disk.memo(`files:${top}`, () => filesIn(top));
}
