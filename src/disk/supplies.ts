import { asFailure, type Failure } from '../core/failure.ts';
import { packageFolderFrom } from '../packages/node/resolve.ts';
import { fits } from '../packages/pick-version.ts';
import type { Packages } from '../packages/service.ts';
import type { Store } from '../packages/store.ts';
import { loadComponentTools } from '../symbols/renditions/components.ts';
import { borrowTypes, mayBorrowTypes } from './borrowed-types.ts';
import type { Disk } from './disk.ts';
import { installedFrom } from './installed.ts';
import { lockfileIn } from './lockfiles/read.ts';
import { namesIn, namesInHome } from './mentions.ts';
import { isInside, shown } from './paths.ts';
import { joinPlacements, placedOver, type Placement } from './placement.ts';
import { repositoryOf, type Home } from './repository.ts';
import { localFolderOf, standInFor } from './stand-in.ts';

const NOTHING = joinPlacements();
const MAY_BE_JAVASCRIPT = /\.([cm]?jsx?|vue|svelte)$/;

/** What a home is given beyond what is on disk. */
export interface Supply {
  placement: Placement;
  /** Changes whenever the placement may have. */
  key: string;
  /** What the user should know of where the packages came from. */
  notes: string[];
  failure?: Failure;
}

interface Kept extends Supply {
  layout: number;
  /** The dependencies that it was made for. */
  names: Set<string>;
}

export interface SupplyOptions {
  packagesFor(home: Home): Packages;
  store: Store;
  /** Whether packages may be fetched for a home that has none installed. */
  mayFetchFor?(home: Home): boolean;
  /** The packages that a policy allows. */
  permits?(name: string): boolean;
}

/** Fetching is slow and the compiler is synchronous, so each supply is prepared before the compiler asks for it. */
export function createSupplies(
  disk: Disk,
  { packagesFor, store, mayFetchFor = () => true, permits = () => true }: SupplyOptions,
) {
  const kept = { packages: new Map<string, Kept>(), types: new Map<string, Kept>() };
  const bare = placedOver(disk.view, NOTHING);
  let made = 0;

  const declaredFor = (home: Home) => ({ ...repositoryOf(disk, home).root.declared, ...home.declared });

  /** The dependencies that are not local, with the link that code finds for each and whether that is the right one. */
  const linksOf = (home: Home) =>
    disk.memo(`links:${home.folder}`, () => {
      const repository = repositoryOf(disk, home);
      const declared = Object.keys(home.declared).length ? home.declared : repository.root.declared;
      return Object.entries(declared)
        .filter(([alias, range]) => !localFolderOf(repository, { dependent: home, alias, range }))
        .map(([alias, range]) => {
          const link = packageFolderFrom(bare, home.folder, alias);
          // A project round this one has its packages for its own code, which may want other versions.
          const isMeant =
            link &&
            (isInside(repository.root.folder, link) ||
              fits(installedFrom(bare, home.folder, alias)!.version, range));
          return { alias, link, isMeant, isOwn: link && isInside(repository.root.folder, link) };
        });
    });

  const isInstalled = (home: Home) =>
    linksOf(home).some(({ isOwn }) => isOwn) || linksOf(home).every(({ isMeant }) => isMeant);

  async function supplyPackages(home: Home, names: Set<string>): Promise<Omit<Supply, 'key'>> {
    const root = repositoryOf(disk, home).root.folder;
    const hidden = linksOf(home)
      .filter(({ link, isMeant }) => link && !isMeant)
      .map(({ link }) => link!);
    const hiding = { mounts: [], links: hidden.map((link): [string, undefined] => [link, undefined]) };
    if (isInstalled(home)) return { placement: hiding, notes: [] };
    const missing = disk.view.kind(`${root}/.pnp.cjs`)
      ? `${shown(`${root}/.pnp.cjs`)} is Yarn Plug'n'Play, which has no node_modules`
      : `${shown(`${root}/node_modules`)} is missing or lacks the packages`;
    if (!mayFetchFor(home))
      return {
        placement: hiding,
        notes: [`${missing}. Install them, or name that folder to have them fetched.`],
      };
    const { path, problem } = lockfileIn(disk, root);
    try {
      const { placement, unlocked } = await standInFor(disk, home, names, packagesFor(home));
      const source =
        path && !problem
          ? `the versions in ${shown(path)} were taken${unlocked.length ? `, and the newest that fit for ${unlocked.join(', ')}` : ''}`
          : 'the newest versions that fit package.json were taken, for want of a lockfile';
      return {
        placement: joinPlacements(hiding, placement),
        notes: [problem ?? [], `${missing}, so ${source}.`].flat(),
      };
    } catch (error) {
      const failure = asFailure(error);
      return {
        placement: hiding,
        failure,
        notes: [`${missing}, and they could not be fetched. ${failure.message}`],
      };
    }
  }

  async function supplyTypes(home: Home, names: Set<string>): Promise<Omit<Supply, 'key'>> {
    const view = placedOver(disk.view, supplyOf('packages', home).placement);
    const named = [...names, ...namesInHome(disk, home, MAY_BE_JAVASCRIPT)];
    const declared = declaredFor(home);
    const aliases: string[] = [];
    for (const alias of new Set(named))
      if (Object.hasOwn(declared, alias) && (await mayBorrowTypes(view, home.folder, alias)))
        aliases.push(alias);
    if (!aliases.length) return { placement: NOTHING, notes: [] };
    return borrowTypes(view, home.folder, aliases, packagesFor(home), store).then(
      (placement) => ({ placement, notes: [] }),
      () => ({
        placement: NOTHING,
        notes: [
          `No types are installed for ${aliases.join(', ')}, and none could be fetched, so their use was not checked.`,
        ],
      }),
    );
  }

  const supplyOf = (what: keyof typeof kept, home: Home): Supply =>
    kept[what].get(home.folder) ?? { placement: NOTHING, key: '', notes: [] };

  /** Makes a supply ready for the home's files, and for `text`, which may be newer than they are. */
  async function prepare(what: keyof typeof kept, home: Home, text: string, retries = false) {
    const { layouts: layout } = disk.view.counts;
    const declared = declaredFor(home);
    const old = kept[what].get(home.folder);
    const wanted = namesIn(text).filter((name) => Object.hasOwn(declared, name));
    if (old?.layout === layout && !(old.failure && retries) && wanted.every((name) => old.names.has(name)))
      return old;
    const names = new Set([...(old?.names ?? []), ...wanted]);
    const { placement: fetched, ...rest } = await (what === 'packages' ? supplyPackages : supplyTypes)(
      home,
      names,
    );
    const denied = Object.keys(declared).filter((alias) => !permits(alias));
    const hiding = denied
      .flatMap((alias) => [
        `${home.folder}/node_modules/${alias}`,
        packageFolderFrom(bare, home.folder, alias) ?? [],
      ])
      .flat();
    const placement = joinPlacements(fetched, { mounts: [], links: hiding.map((link) => [link, undefined]) });
    const outline = ({ mounts, links }: Placement) =>
      JSON.stringify([mounts.map(({ integrity }) => integrity), links]);
    const isSame = outline(placement) === outline(old?.placement ?? NOTHING);
    // What came with it, or can never come, needs no second look.
    const view = placedOver(disk.view, placement);
    for (const alias of Object.keys(declared))
      if (
        what === 'packages'
          ? isInstalled(home) || installedFrom(view, home.folder, alias)
          : namesInHome(disk, home, MAY_BE_JAVASCRIPT).has(alias)
      )
        names.add(alias);
    const supply = { ...rest, placement, key: isSame ? (old?.key ?? '') : String(++made), layout, names };
    kept[what].set(home.folder, supply);
    const frameworks = ['vue', 'svelte'].filter(
      (name) => Object.hasOwn(declared, name) || installedFrom(view, home.folder, name),
    );
    await loadComponentTools({ files: Object.fromEntries(frameworks.map((name) => [`any.${name}`, ''])) });
    return supply;
  }

  return { prepare, supplyOf, declaredFor, permits };
}

export type Supplies = ReturnType<typeof createSupplies>;
