import { dirname } from 'pathe';
import { mountArchives } from '../packages/file-view.ts';
import type { PlacedPackage } from '../packages/installer.ts';
import { typesPackageOf } from '../packages/names.ts';
import { packageFolderFrom } from '../packages/node/resolve.ts';
import { readPackageJson } from '../packages/package-json.ts';
import type { InstalledPackage, ProjectView } from '../symbols/project.ts';
import { readBlobOnNode } from './blobs.ts';
import type { Placement } from './placement.ts';

export const manifestAt = (view: Pick<ProjectView, 'read'>, folder: string) =>
  readPackageJson(view.read(`${folder}/package.json`)) ?? {};

/** The package that code in `from` gets under a name, whichever package manager put it there. */
export function installedFrom(view: ProjectView, from: string, alias: string): InstalledPackage | undefined {
  const linked = /^[@\w~-]/.test(alias) && packageFolderFrom(view, from, alias);
  if (!linked) return undefined;
  const folder = view.realPath(linked);
  const { name = alias, version = '0.0.0' } = manifestAt(view, folder);
  return { name, version, folder, isLocal: !folder.includes('/node_modules/') };
}

/** Where packages from the cache are seen. From there, Node's way upwards leads to the home's own packages. */
export const shelfIn = (home: string, name: string) => `${home}/node_modules/.touchstone/${name}`;

/**
 * A tree from our installer, whose `direct` packages take the place of any that `dependents` have. The first of those
 * is the home. Its own copies of their peers stay in use, because two copies of a type do not mix.
 */
export function placeTree(
  view: ProjectView,
  shelf: string,
  { packages, direct }: { packages: PlacedPackage[]; direct: string[] },
  dependents: (alias: string) => string[],
): Placement {
  const all = packages.map((placed) => ({ ...placed, path: `${shelf}/${placed.path}` }));
  const mounted = mountArchives(all, readBlobOnNode);
  const onShelf = (alias: string) => `${shelf}/node_modules/${alias}`;
  const offered = direct
    .flatMap((alias) => [alias, typesPackageOf(alias)])
    .filter((alias) => mounted.kind(onShelf(alias)));
  const home = dirname(dirname(dirname(shelf)));
  const shared = offered
    .flatMap((alias) => manifestAt(mounted, onShelf(alias)).peers ?? [])
    .flatMap((peer) => [peer, typesPackageOf(peer)])
    .concat('@types/node')
    .filter((alias) => !offered.includes(alias))
    .map((alias): [string, string | undefined] => [onShelf(alias), installedFrom(view, home, alias)?.folder])
    .filter(([, own]) => own);
  return {
    mounts: all.filter(({ path }) => !shared.some(([replaced]) => `${path}/`.startsWith(`${replaced}/`))),
    links: [
      ...shared,
      ...offered.flatMap((alias) =>
        dependents(alias).map((folder): [string, string] => [
          `${folder}/node_modules/${alias}`,
          onShelf(alias),
        ]),
      ),
    ],
  };
}
