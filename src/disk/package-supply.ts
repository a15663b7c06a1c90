import { asFailure } from '../core/failure.ts';
import { packageFolderFrom } from '../packages/node/resolve.ts';
import { fits } from '../packages/pick-version.ts';
import type { Packages } from '../packages/service.ts';
import type { Disk } from './disk.ts';
import { installedFrom } from './installed.ts';
import { lockfileIn } from './lockfiles/read.ts';
import { isInside, shown } from './paths.ts';
import { hiding, joinPlacements, placedOver, type Made } from './placement.ts';
import { declaredFor, repositoryOf, type Home } from './repository.ts';
import { localFolderOf, standInFor } from './stand-in.ts';

/** Whether a home's packages are on disk, and the links by which its code would find ones that are not meant for it. */
function stateOf(disk: Disk, home: Home) {
  const repository = repositoryOf(disk, home);
  const view = placedOver(disk.view);
  const found = Object.entries(Object.keys(home.declared).length ? home.declared : repository.root.declared)
    .filter(([alias, range]) => !localFolderOf(repository, { dependent: home, alias, range }))
    .map(([alias, range]) => {
      const link = packageFolderFrom(view, home.folder, alias);
      const isOwn = link !== undefined && isInside(repository.root.folder, link);
      // A project round this one has its packages for its own code, which may want other versions.
      return {
        link,
        isOwn,
        isMeant: isOwn || (link && fits(installedFrom(view, home.folder, alias)!.version, range)),
      };
    });
  return {
    isInstalled: found.some(({ isOwn }) => isOwn) || found.every(({ isMeant }) => isMeant),
    strangers: found.flatMap(({ link, isMeant }) => (link && !isMeant ? link : [])),
  };
}

/** Gives a home that has nothing installed the packages that it names, if there is an installer to fetch them. */
export async function supplyPackages(
  disk: Disk,
  home: Home,
  names: Set<string>,
  packages?: Packages,
): Promise<Made> {
  const root = repositoryOf(disk, home).root.folder;
  const { isInstalled, strangers } = stateOf(disk, home);
  const declared = Object.keys(declaredFor(disk, home));
  const without = { placement: hiding(strangers), covers: declared };
  if (isInstalled) return { ...without, notes: [] };
  const missing = disk.view.kind(`${root}/.pnp.cjs`)
    ? `${shown(`${root}/.pnp.cjs`)} is Yarn Plug'n'Play, which has no node_modules`
    : `${shown(`${root}/node_modules`)} is missing or lacks the packages`;
  if (!packages)
    return { ...without, notes: [`${missing}. Install them, or name that folder to have them fetched.`] };

  const { path, problem } = lockfileIn(disk, root);
  try {
    const { placement, used, unlocked } = await standInFor(disk, home, names, packages);
    const others = unlocked.length ? `, and the newest that fit for ${unlocked.join(', ')}` : '';
    const source =
      path && !problem
        ? `the versions in ${shown(path)} were taken${others}`
        : 'the newest versions that fit package.json were taken, for want of a lockfile';
    return {
      placement: joinPlacements(without.placement, placement),
      covers: used,
      notes: [problem ?? [], `${missing}, so ${source}.`].flat(),
    };
  } catch (error) {
    const failure = asFailure(error);
    return { ...without, failure, notes: [`${missing}, and they could not be fetched. ${failure.message}`] };
  }
}
