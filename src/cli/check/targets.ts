import { existsSync, statSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import { isPythonFile } from '../../core/language.ts';
import type { Disk } from '../../disk/disk.ts';
import { isCheckable } from '../../disk/folder.ts';
import { realFolder } from '../../disk/paths.ts';
import { projectFolderOf, repositoryRootOf } from '../../disk/projects.ts';
import { hasPython, isPythonProject } from '../../disk/python/homes.ts';
import { homeOf } from '../../disk/repository.ts';
import { ownFilesIn } from '../../disk/walk.ts';
import { isPythonProjectFile } from '../../python/packages/project-file-names.ts';
import { isSourceFile } from '../../symbols/project.ts';
import { isMarkdownFile } from '../markdown.ts';
import { Problem } from '../problem.ts';

export interface Target {
  /** As the compiler sees it. */
  file: string;
  /** The user named this very file. */
  isNamed: boolean;
}

/** A file as the compiler sees it. One that is a link stays where its tsconfig.json lists it. */
export const fileInView = (path: string) => `${realFolder(dirname(resolve(path)))}/${basename(path)}`;

/** A changelog shows the APIs that are gone. */
const isManual = (file: string) =>
  isMarkdownFile(file) && !/^(change(s|log)|history)\b/i.test(basename(file));

const isManifest = (file: string) =>
  basename(file) === 'package.json' || (isPythonProjectFile(file) && !file.endsWith('.lock'));

/** A stray script in an npm package has no environment to be held against, so it is checked only when it is named. */
function isOwnPython(disk: Disk, file: string) {
  const folder = file.slice(0, file.lastIndexOf('/'));
  return file.endsWith('.py') && (hasPython(disk, folder) || !homeOf(disk, folder));
}

/**
 * What the paths on a command line stand for: a project's source files, or with `docs` its Markdown. A folder that is
 * less than a whole package gives both.
 */
export function targetsOf(disk: Disk, paths: string[], docs = false) {
  const here = realFolder('.');
  const scopes = paths.map((path) => {
    if (!existsSync(path)) throw new Problem(`There is no file or folder ${path}. Check the path.`);
    const isFolder = statSync(path).isDirectory();
    return { path, isFolder, place: isFolder ? realFolder(path) : fileInView(path) };
  });
  if (!paths.length) scopes.push({ path: '.', isFolder: true, place: projectFolderOf(disk, here) ?? here });
  const files = scopes.flatMap(({ path, place, isFolder }): Target[] => {
    if (!isFolder) {
      if (
        isSourceFile(place.toLowerCase()) ||
        isPythonFile(place) ||
        isMarkdownFile(place) ||
        isManifest(place)
      )
        return [{ file: place, isNamed: true }];
      throw new Problem(`${path} is not TypeScript, JavaScript, Vue, Svelte, Python or Markdown.`);
    }
    const isPart =
      paths.length > 0 &&
      place !== here &&
      !disk.view.kind(`${place}/package.json`) &&
      !isPythonProject(disk, place);
    const isWanted = (file: string) =>
      docs ? isManual(file) : isCheckable(file) || isOwnPython(disk, file) || (isPart && isManual(file));
    return ownFilesIn(disk, place)
      .filter((file) => isWanted(file) || (!docs && isManifest(file)))
      .map((file) => ({ file, isNamed: false }));
  });
  const distinct = [
    ...new Map(
      files.sort((a, b) => Number(a.isNamed) - Number(b.isNamed)).map((each) => [each.file, each]),
    ).values(),
  ];
  return {
    files: distinct.filter(({ file }) => !isManifest(file)),
    manifests: distinct.map(({ file }) => file).filter(isManifest),
    /** The repositories that were asked for, as against those that merely lie inside them. */
    roots: scopes.map(({ place, isFolder }) =>
      repositoryRootOf(disk, isFolder ? place : place.slice(0, place.lastIndexOf('/'))),
    ),
  };
}
