import semver from 'semver';
import { dependenciesOf } from './dependencies.ts';
import { declaredIn, manifestsIn, pinOf, pinsIn, placesIn, type Lockfile } from './lockfile.ts';
import type { Manifest } from './manifest.ts';
import { splitAtVersion, type Spec } from './spec.ts';
import { isPeer, serves, type TreeNode } from './tree.ts';

const NAMES_TOLD = 6;

type PickPinned = (name: string, range: string) => Promise<Manifest | undefined>;

function expectedPlaces(lockfile: Lockfile) {
  const { pins = [], isProject } = lockfile.expected ?? {};
  if (!lockfile.expected || isProject) return [];
  const direct = declaredIn(lockfile).filter(({ range }) => semver.valid(range));
  return [
    ...pins.toReversed().map((pin) => [`node_modules/${splitAtVersion(pin)[0]}`, pin] as const),
    ...direct.map(({ alias, name, range }) => [`node_modules/${alias}`, `${name}@${range}`] as const),
  ];
}

/** The tree that a lockfile holds or expects. An install keeps each package of it in its place, if it still serves. */
export function earlierTree(lockfile: Lockfile, pickPinned: PickPinned) {
  const locked = manifestsIn(lockfile);
  const places = new Map([...expectedPlaces(lockfile), ...Object.entries(placesIn(lockfile))]);
  const isKept = ({ path, id }: TreeNode) => places.get(path) === id;
  return {
    has: (path: string) => places.has(path),
    manifestAt: async (path: string) => locked.get(path) ?? pickPinned(...splitAtVersion(places.get(path)!)),
    isKept,
    isReplaced: (node: TreeNode) => places.has(node.path) && !isKept(node),
    /** npm lets some conflicts between peers pass, and any under `--force`. Those that it has locked stay. */
    keepsConflicts: !lockfile.legacyPeerDeps,

    /** Whether every package of `root` that was in the earlier tree had its peers there. */
    hadPeersOf: (root: TreeNode, direct: Spec[]) =>
      [...root.reachable()].filter(isKept).every((node) =>
        dependenciesOf(node.manifest!, node.rule!, direct)
          .filter(isPeer)
          // npm lets an optional peer differ, but for those of the project's own dependencies.
          .filter(
            ({ kind }) => kind === 'peer' || direct.some(({ alias }) => node.path === root.pathOf(alias)),
          )
          .every((peer) => {
            const pin = node.chain.map((folder) => places.get(folder.pathOf(peer.alias))).find(Boolean);
            if (!pin) return peer.kind === 'optional-peer';
            const [name, version] = splitAtVersion(pin);
            return serves({ name, version, integrity: '' }, peer);
          }),
      ),
  };
}

export type EarlierTree = ReturnType<typeof earlierTree>;

const listed = (items: string[]) =>
  items.slice(0, NAMES_TOLD).join(', ') +
  (items.length > NAMES_TOLD ? ` and ${items.length - NAMES_TOLD} more` : '');

/** How an installed tree differs from the expected one. `isExtended` means that more packages were asked for. */
export function differencesFrom({ expected }: Lockfile, installed: Lockfile, isExtended: boolean) {
  if (!expected) return [];
  const nameOf = (pin: string) => splitAtVersion(pin)[0];
  const [had, has] = [new Set(expected.pins), new Set(pinsIn(installed))];
  const gone = [...had].filter((pin) => !has.has(pin));
  const added = [...has].filter((pin) => !had.has(pin));
  const insteadOf = (pin: string) => [...has].filter((other) => nameOf(other) === nameOf(pin));
  const changed = gone.filter((pin) => insteadOf(pin).length);
  const missing = gone.filter((pin) => !changed.includes(pin));
  // The types that we choose for a package are a part of no project, and neither is what they need.
  const forTypes = [...manifestsIn(installed)].filter(([path]) => 'dev' in installed.packages[path]!);
  const extra = added.filter(
    (pin) =>
      !changed.some((old) => nameOf(old) === nameOf(pin)) &&
      !forTypes.some(([, each]) => pinOf(each) === pin),
  );
  const swaps = changed.map((pin) => `${insteadOf(pin).join(' and ')} in place of ${pin}`);
  return [
    swaps.length > 0 && `These versions differ from the original's: ${listed(swaps)}.`,
    expected.isProject &&
      missing.length > 0 &&
      `The lockfile also has ${listed(missing)}. No package here depends on that, so it was not installed.`,
    expected.isProject &&
      !isExtended &&
      extra.length > 0 &&
      `Installed although the lockfile lacks it: ${listed(extra)}.`,
  ].filter((sentence) => sentence !== false && sentence !== undefined);
}
