import { packageFolderFrom } from '../packages/node/resolve.ts';
import type { Packages } from '../packages/service.ts';
import type { Store } from '../packages/store.ts';
import { permitsPackage, type Policy } from '../workspace/policy.ts';
import { supplyTypes } from './borrowed-types.ts';
import type { Disk } from './disk.ts';
import { namesIn } from './mentions.ts';
import { supplyPackages } from './package-supply.ts';
import { hiding, joinPlacements, placedOver, type Made, type Placement } from './placement.ts';
import { declaredFor, type Home } from './repository.ts';

interface Supply extends Made {
  /** Changes whenever the placement does. */
  key: string;
  layout?: number;
}

const NONE: Supply = { placement: joinPlacements(), covers: [], notes: [], key: '' };

export interface SupplyOptions {
  packagesFor(home: Home): Packages;
  store: Store;
  /** Whether packages may be fetched for a home that has none installed. */
  mayFetchFor?(home: Home): boolean;
  policy?: Policy;
}

const outline = ({ mounts, links }: Placement) =>
  JSON.stringify([mounts.map(({ integrity }) => integrity), links]);

/** Fetching is slow and the compiler is synchronous, so each supply is prepared before the compiler asks for it. */
export function createSupplies(
  disk: Disk,
  { packagesFor, store, mayFetchFor = () => true, policy = {} }: SupplyOptions,
) {
  const kept = new Map<string, Supply>();
  let made = 0;

  const MAKERS = {
    async packages(home: Home, names: Set<string>): Promise<Made> {
      const supplied = await supplyPackages(
        disk,
        home,
        names,
        mayFetchFor(home) ? packagesFor(home) : undefined,
      );
      const view = placedOver(disk.view, supplied.placement);
      const denied = Object.keys(declaredFor(disk, home))
        .filter((alias) => !permitsPackage(policy, alias))
        .flatMap((alias) => packageFolderFrom(view, home.folder, alias) ?? []);
      return { ...supplied, placement: joinPlacements(supplied.placement, hiding(denied)) };
    },
    types: (home: Home, names: Set<string>) =>
      supplyTypes(
        disk,
        placedOver(disk.view, supplyOf('packages', home).placement),
        home,
        names,
        packagesFor(home),
        store,
      ),
  };

  const supplyOf = (what: 'packages' | 'types', home: Home) => kept.get(`${what}:${home.folder}`) ?? NONE;

  /** Makes a supply ready for the home's files, and for `text`, which may be newer than they are. */
  async function prepare(what: keyof typeof MAKERS, home: Home, text: string, retries = false) {
    const layout = disk.view.counts.layouts;
    const declared = declaredFor(disk, home);
    const old = supplyOf(what, home);
    const wanted = namesIn(text).filter((name) => Object.hasOwn(declared, name));
    if (
      old.layout === layout &&
      !(old.failure && retries) &&
      wanted.every((name) => old.covers.includes(name))
    )
      return old;
    const next = await MAKERS[what](
      home,
      new Set([...wanted, ...(old.placement.mounts.length && !old.failure ? old.covers : [])]),
    );
    const key = outline(next.placement) === outline(old.placement) ? old.key : String(++made);
    const covers = [...new Set([...next.covers, ...wanted, ...(old.layout === layout ? old.covers : [])])];
    kept.set(`${what}:${home.folder}`, { ...next, covers, key, layout });
    return supplyOf(what, home);
  }

  return { prepare, supplyOf, policy };
}

export type Supplies = ReturnType<typeof createSupplies>;
