import { createHash } from 'node:crypto';
import { dirname, join } from 'pathe';
import type ts from 'typescript';
import { packageTypedBy } from '../packages/names.ts';
import type { InstalledPackage, OpenFolder, Project, ProjectData, ProjectView } from '../symbols/project.ts';
import { tarballKeyOf } from '../symbols/tarball-project.ts';
import type { Disk } from './disk.ts';
import { installedFrom, manifestAt, placeTree, shelfIn } from './installed.ts';
import { isLocked } from './lockfiles/read.ts';
import { isInside } from './paths.ts';
import { joinPlacements, placedOver, type Placement } from './placement.ts';
import { programOf } from './program.ts';
import { declaredFor, homeAt, homeOf, repositoryOf, type Home } from './repository.ts';
import { sourcePathsOf } from './source-paths.ts';
import { createStandAlone } from './stand-alone.ts';
import { localFolderOf } from './stand-in.ts';
import { homeFor, seenFrom, standingOf } from './standing.ts';
import type { Supplies } from './supplies.ts';

const GENERATED_PATH = /\/_*(generated|gen)_*\/|\.(gen|generated)\./;
const GENERATED_HEADER =
  /^\s*(\/\/|\/?\*).*(@generated|auto-?generated|\bgenerated (by|with|from|code)|\bdo not edit)/im;

/** By name, the folders of the local packages that code in `folder` can reach, one through another. */
function localsReachedFrom(disk: Disk, view: ProjectView, home: Home) {
  const locals = new Map<string, string>();
  const homes = new Set([home, repositoryOf(disk, home).root]);
  for (const { folder, declared } of homes)
    for (const alias of Object.keys(declared)) {
      const installed = installedFrom(view, folder, alias);
      if (!installed?.isLocal) continue;
      locals.set(alias, installed.folder);
      homes.add(homeAt(disk, installed.folder));
    }
  return locals;
}

/** Docs and snippets import the repository's own packages as their users will, and must get them as they are now. */
function ownPackagesFor(disk: Disk, home: Home) {
  const repository = repositoryOf(disk, home);
  const offered = [...repository.members, home].flatMap(({ folder, manifest }): [string, string][] => {
    const { exports, main, types } = manifestAt(disk.view, folder);
    const alias = manifest?.name;
    if (!alias || !(exports ?? main ?? types ?? disk.view.kind(`${folder}/index.js`))) return [];
    // An app may have the name of a package that it uses.
    const range = homeAt(disk, folder).declared[alias];
    return range && !localFolderOf(repository, { dependent: home, alias, range }) ? [] : [[alias, folder]];
  });
  return new Map(offered);
}

/** Gives the compiler a folder on disk as a project. What it needs must have been prepared in `supplies`. */
export function createFolderOpener(disk: Disk, supplies: Supplies): OpenFolder {
  const standAlone = createStandAlone(disk, supplies);

  /** Packages that the request has of its own take the place of the project's, also for those that have them as peers. */
  function overlayFor(data: ProjectData, home: Home, view: ProjectView, locals: string[]): Placement {
    const dependencies = Object.keys(declaredFor(disk, home)).flatMap(
      (alias) => installedFrom(view, home.folder, alias)?.folder ?? [],
    );
    const dependents = (alias: string) => [
      home.folder,
      ...locals.filter((folder) => alias in homeAt(disk, folder).declared),
      ...dependencies.filter((folder) => {
        const { peers = [], optionalPeers = [] } = manifestAt(view, folder);
        return [...peers, ...optionalPeers].includes(packageTypedBy(alias));
      }),
    ];
    const name = createHash('sha256').update(tarballKeyOf(data)).digest('hex').slice(0, 12);
    return placeTree(view, shelfIn(home.folder, name), data, dependents);
  }

  return (data, path = 'main.ts') => {
    const root = data.folder!;
    const file = join(root, path);
    const home = homeFor(disk, root, file);
    const seen = seenFrom(disk, supplies, home);
    const standing = data.inPlace ? standingOf(seen, home, file) : undefined;
    const types = standing?.isTypeChecked ? undefined : supplies.supplyOf('types', home);
    const own = disk.memo(`own-packages:${home.folder}`, () => ownPackagesFor(disk, home));
    const offered = [...own].filter(([, folder]) => !standing || folder === home.folder);
    const reached = disk.memo(`locals:${home.folder}:${seen.viewKey}`, () =>
      localsReachedFrom(disk, seen.view, home),
    );
    const locals = new Map([...reached, ...offered]);
    const sourcePaths = disk.memo(
      `sources:${home.folder}:${seen.viewKey}:${!standing}:${disk.view.counts.edits}`,
      () => Object.assign({}, ...[...locals].map(([name, folder]) => sourcePathsOf(disk, name, folder))),
    ) as Record<string, string[]>;
    const key = JSON.stringify([
      [disk.view.counts.layouts, root, home.folder, seen.viewKey, types?.key, tarballKeyOf(data)],
      [standing?.config?.path, standing?.isTypeChecked, Object.keys(sourcePaths)],
    ]);

    return disk.memo(key, (): Project => {
      const below = joinPlacements(
        supplies.supplyOf('packages', home).placement,
        types?.placement ?? joinPlacements(),
        {
          mounts: [],
          links: offered.map(([name, folder]) => [`${home.folder}/node_modules/${name}`, folder]),
        },
      );
      const overlay = data.packages.length
        ? overlayFor(data, home, placedOver(disk.view, below), [...locals.values()])
        : joinPlacements();
      const view = placedOver(disk.view, joinPlacements(below, overlay));
      const found = new Map<string, InstalledPackage | undefined>();
      const owners = new WeakMap<ts.SourceFile, string | undefined>();

      function ownerOf({ fileName, text }: ts.SourceFile) {
        const holder = homeOf(disk, dirname(fileName));
        const name = [...locals].find(([, folder]) => folder === holder?.folder)?.[0];
        if (name && !(standing && holder!.folder === home.folder)) return name;
        const isGenerated =
          isInside(home.folder, fileName) &&
          (GENERATED_PATH.test(fileName.slice(home.folder.length)) ||
            GENERATED_HEADER.test(text.slice(0, 600)));
        return isGenerated ? 'generated code' : undefined;
      }

      const project: Project = {
        key,
        root,
        home: home.folder,
        view,
        direct: [
          ...new Set([
            ...Object.keys(declaredFor(disk, home)),
            ...offered.map(([name]) => name),
            ...data.direct,
          ]),
        ],
        sourcePaths: Object.keys(sourcePaths).length ? sourcePaths : undefined,
        installed(name) {
          if (!found.has(name)) found.set(name, installedFrom(view, home.folder, name));
          return found.get(name);
        },
        isKnown(name) {
          const range = declaredFor(disk, home)[name];
          return (range !== undefined && /[:/]/.test(range)) || isLocked(disk, home, name);
        },
        packageOf(source) {
          if (!owners.has(source)) owners.set(source, ownerOf(source));
          return owners.get(source);
        },
        standAlone: (request, entry) => standAlone(project, request, entry),
      };
      return Object.assign(project, { program: standing && programOf(seen, home, standing, project) });
    });
  };
}
