import pLimit from 'p-limit';
import { join, relative } from 'pathe';
import { hasCode } from '../core/failure.ts';
import { emptyLockfile } from '../packages/lockfile.ts';
import { fits } from '../packages/pick-version.ts';
import type { Packages } from '../packages/service.ts';
import { parseDependency, printSpec } from '../packages/spec.ts';
import type { Disk } from './disk.ts';
import { placeTree, shelfIn } from './installed.ts';
import type { Locked } from './lockfiles/locked.ts';
import { lockfileIn } from './lockfiles/read.ts';
import { namesInHome } from './mentions.ts';
import { joinPlacements, placedOver, type Placement } from './placement.ts';
import { declaredFor, isLocalRange, repositoryOf, type Home, type Repository } from './repository.ts';

// What stands in for node_modules where nothing is installed: the packages that the code names, from the cache.

const NAMES_PACKAGES =
  /\.([cm]?[jt]sx?|vue|svelte)$|\/(?!package(-lock)?\.json)[^/]*(config|base)[^/]*\.json$/;
const UNPACKED_AT_ONCE = 8;

interface Need {
  dependent: Home;
  alias: string;
  range: string;
}

/** The folder of the repository that a dependency stands for, if it is one. */
export function localFolderOf({ members }: Repository, { dependent, alias, range }: Need) {
  const [, path] = /^(?:link:|portal:|file:|workspace:(?=\.))?(\.{0,2}\/.*|(?<=:).*)$/.exec(range) ?? [];
  if (path && isLocalRange(range)) return join(dependent.folder, path);
  const name = /^workspace:(@?[^@]+)@/.exec(range)?.[1] ?? alias;
  const member = members.find(({ manifest }) => manifest?.name === name);
  return member && (isLocalRange(range) || fits(member.manifest!.version ?? '0.0.0', range))
    ? member.folder
    : undefined;
}

/** What a home needs, with what the local packages among that need in turn. */
function needsOf(disk: Disk, home: Home, named: Set<string>) {
  const repository = repositoryOf(disk, home);
  const homes = new Set([home, repository.root]);
  const links: Placement['links'] = [];
  const needs: Need[] = [];
  const used = new Set(named);
  for (const dependent of homes) {
    for (const name of namesInHome(disk, dependent, NAMES_PACKAGES)) used.add(name);
    for (const [alias, range] of Object.entries(dependent.declared)) {
      const folder = localFolderOf(repository, { dependent, alias, range });
      const member = repository.members.find((each) => each.folder === folder);
      if (folder) links.push([`${dependent.folder}/node_modules/${alias}`, folder]);
      else needs.push({ dependent, alias, range });
      if (member && used.has(alias)) homes.add(member);
    }
  }
  const isUsed = ({ alias }: Need) => used.has(alias) || /^(@types\/|vue$|svelte$)/.test(alias);
  return { links, needs: needs.filter(isUsed), used };
}

/** The locked packages that `ids` reach, each in a folder of its own with links to its dependencies, as pnpm has them. */
async function placeLocked(shelf: string, { packages: locked }: Locked, ids: string[], packages: Packages) {
  const isWanted = (id: string | undefined): id is string => locked.get(id ?? '')?.isForOnePlatform === false;
  const closure = new Set(ids.filter(isWanted));
  for (const id of closure)
    for (const next of Object.values(locked.get(id)!.dependencies).filter(isWanted)) closure.add(next);

  const numbers = new Map([...locked.keys()].map((id, at) => [id, at]));
  const besideOf = (id: string) => `${shelf}/${numbers.get(id)}-${locked.get(id)!.version}/node_modules`;
  const folderOf = (id: string) => `${besideOf(id)}/${locked.get(id)!.name}`;
  const inTurn = pLimit(UNPACKED_AT_ONCE);
  const mounts = await Promise.all(
    [...closure].map((id) =>
      inTurn(async () => ({ path: folderOf(id), ...(await packages.exactly(locked.get(id)!)) })).catch(
        (error: unknown) => {
          if (hasCode(error, 'PACKAGE_NOT_FOUND', 'VERSION_NOT_FOUND', 'POLICY_DENIED', 'LIMIT_EXCEEDED'))
            return [];
          inTurn.clearQueue();
          throw error;
        },
      ),
    ),
  );
  const links = [...closure].flatMap((id) =>
    Object.entries(locked.get(id)!.dependencies).flatMap(([alias, to]): Placement['links'] =>
      isWanted(to) && alias !== locked.get(id)!.name ? [[`${besideOf(id)}/${alias}`, folderOf(to)]] : [],
    ),
  );
  // Yarn does not lock peers, and many a package uses one that it does not list. The nearest to the top serves those.
  const hoisted = [...closure]
    .reverse()
    .map((id): [string, string] => [`${shelf}/node_modules/${locked.get(id)!.name}`, folderOf(id)]);
  return {
    placement: { mounts: mounts.flat(), links: [...hoisted, ...links] },
    folderOf,
    has: (id = '') => closure.has(id),
  };
}

export const specOf = ({ fromCatalog }: Repository, { alias, range }: Need) => {
  try {
    return parseDependency(alias, range.startsWith('catalog:') ? fromCatalog(alias, range.slice(8))! : range);
  } catch {
    // It comes from Git or from a file, which the code then lacks.
    return undefined;
  }
};

/** Every version that a repository has locked, as `name@version`. */
export const pinsOf = (locked: Locked | undefined) =>
  [...(locked?.packages.values() ?? [])].map(({ name, version }) => `${name}@${version}`);

export async function standInFor(disk: Disk, home: Home, named: Set<string>, packages: Packages) {
  const repository = repositoryOf(disk, home);
  const { folder: root, manifest } = repository.root;
  const locked: Locked = lockfileIn(disk, root).locked ?? { packages: new Map(), idFor: () => undefined };
  const { links, needs, used } = needsOf(disk, home, named);
  const resolved = needs.map((need) => {
    const { dependent, alias, range } = need;
    const id = locked.idFor(
      { folder: relative(root, dependent.folder), name: dependent.manifest?.name },
      alias,
      range,
    );
    return { ...need, id: id && locked.packages.has(id) ? id : undefined, spec: specOf(repository, need) };
  });
  const exact = await placeLocked(
    shelfIn(root, 'locked'),
    locked,
    resolved.flatMap(({ id }) => id ?? []),
    packages,
  );
  for (const { dependent, alias, id } of resolved)
    if (exact.has(id)) links.push([`${dependent.folder}/node_modules/${alias}`, exact.folderOf(id!)]);
  let placement = joinPlacements(exact.placement, { mounts: [], links });

  const loose = resolved.filter(({ id, spec }) => !id && spec);
  for (const dependent of new Set(loose.map((need) => need.dependent))) {
    const specs = loose.filter((need) => need.dependent === dependent).map(({ spec }) => printSpec(spec!));
    const install = (add: string[]) =>
      packages.install({
        lockfile: emptyLockfile(),
        add,
        pins: pinsOf(locked),
        overrides: manifest?.overrides,
      });
    const orNone = (error: unknown) =>
      hasCode(error, 'REGISTRY_UNREACHABLE', 'REGISTRY_REFUSED') ? Promise.reject(error) : [];
    // Together first, so that they share their peers. One that cannot be had then shows as not installed.
    const together = await install(specs).catch(orNone);
    const trees = [
      Array.isArray(together)
        ? await Promise.all(specs.map((spec) => install([spec]).catch(orNone)))
        : together,
    ].flat(2);
    for (const [at, tree] of trees.entries()) {
      const direct = tree.dependencies.map(({ name }) => name);
      const shelf = shelfIn(dependent.folder, `newest-${at}`);
      const view = placedOver(disk.view, placement);
      placement = joinPlacements(
        placement,
        placeTree(view, shelf, { packages: tree.packages, direct }, () => [dependent.folder]),
      );
    }
  }
  return {
    placement,
    used: Object.keys(declaredFor(disk, home)).filter((alias) => used.has(alias)),
    unlocked: loose.map(({ alias }) => alias),
  };
}
