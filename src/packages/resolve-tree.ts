import pLimit, { type LimitFunction } from 'p-limit';
import { Failure, hasCode, throwIfCancelled } from '../core/failure.ts';
import { LIMITS } from '../core/limits.ts';
import { dependenciesOf, neededBy, type Wanted } from './dependencies.ts';
import type { EarlierTree } from './earlier-tree.ts';
import type { Manifest } from './manifest.ts';
import type { OverrideRule } from './override-rule.ts';
import { fits, isTag, type PickVersion } from './pick-version.ts';
import { printRange, type Spec } from './spec.ts';
import { isPeer, serves, TreeNode, type Edge } from './tree.ts';

type Direct = Pick<Edge, 'alias' | 'name' | 'range' | 'kind'>;

export interface ResolveOptions {
  pick: PickVersion;
  /** The version that the project has pinned within a range, if it has one. */
  pickPinned: (name: string, range: string) => Promise<Manifest | undefined>;
  overrides: OverrideRule;
  legacyPeerDeps?: boolean;
  /** Versions from the previous lockfile, kept wherever they still fit. */
  locked?: Manifest[];
  earlier: EarlierTree;
  signal?: AbortSignal;
  onPlace?: (node: TreeNode, edge: Edge) => void;
}

const MAX_DEPTH = 40;
const ASKED_AHEAD = 32;

/** Two packages want different versions of a peer that one version might serve. */
class Narrow {
  constructor(readonly spec: Spec) {}
}

const placeOf = (node: TreeNode) => `${node.path} ${node.id}`;

/** As in npm, a package that several others share is under one override rule, which they all have a say in. */
function sharedRules(root: TreeNode) {
  const rules = new Map<string, OverrideRule>();
  for (const { from, alias, rule } of [root, ...root.reachable()].flatMap(({ edges }) => edges)) {
    const to = from.find(alias);
    if (to) rules.set(placeOf(to), rules.get(placeOf(to))?.sharedWith(rule) ?? rule);
  }
  return rules;
}

/** Lays out node_modules as npm would: breadth first, each package as high as it can go. */
export async function resolveTree(roots: Direct[], options: ResolveOptions) {
  const isNested = options.overrides.children.some(({ children }) => children.length);
  let rules = new Map<string, OverrideRule>();
  // Who shares a package is known only once the tree is laid out, and each round carries that one level further down.
  for (let round = 1; ; round++) {
    const tree = await withAgreeingPeers(roots, rules, options);
    if (!isNested || round > MAX_DEPTH) return tree;
    const shared = sharedRules(tree.root);
    if ([...tree.root.reachable()].every((node) => node.rule === shared.get(placeOf(node)))) return tree;
    rules = shared;
  }
}

async function withAgreeingPeers(roots: Direct[], rules: Map<string, OverrideRule>, options: ResolveOptions) {
  const narrowed: Spec[] = [];
  for (;;) {
    const ahead = pLimit(ASKED_AHEAD);
    try {
      return await layOut(roots, narrowed, rules, ahead, options);
    } catch (error) {
      if (!(error instanceof Narrow)) throw error;
      narrowed.push(error.spec);
    } finally {
      ahead.clearQueue();
    }
  }
}

async function layOut(
  roots: Direct[],
  narrowed: Spec[],
  rules: Map<string, OverrideRule>,
  ahead: LimitFunction,
  { pick, pickPinned, overrides, legacyPeerDeps, locked = [], earlier, signal, onPlace }: ResolveOptions,
) {
  const root = new TreeNode();
  const queue: TreeNode[] = [];
  let count = 0;
  const warnings: string[] = [];
  const edgesByAlias = new Map<string, Edge[]>();
  /** Each will be a package at least, so a tree that is too large shows before it is all laid out. */
  const required = new Set<string>();
  const choices = new Map<string, Promise<Manifest>>();

  const needsOf = (manifest: Manifest, rule: OverrideRule) =>
    dependenciesOf(manifest, rule, roots, legacyPeerDeps);

  async function chooseVersion(spec: Edge) {
    const also = narrowed.filter(({ name }) => name === spec.name).map(({ range }) => range);
    const kept = isTag(spec.range) ? [] : locked.filter((old) => old.name === spec.name && serves(old, spec));
    const fitsAll = ({ version }: Manifest) => [spec.range, ...also].every((range) => fits(version, range));
    const keep = kept.find(fitsAll);
    if (keep) return keep;
    for (const range of also) {
      const candidate = await pick(spec.name, range).catch(() => undefined);
      if (candidate && fitsAll(candidate)) return candidate;
    }
    if (kept[0]) return kept[0];
    const pinned = spec.spared && (await pickPinned(spec.alias, spec.spared.range));
    return pinned && serves(pinned, spec) ? pinned : pick(spec.name, spec.range);
  }

  function choose(spec: Edge) {
    const key = JSON.stringify([spec.name, spec.range, spec.spared]);
    if (!choices.has(key)) choices.set(key, chooseVersion(spec));
    return choices.get(key)!;
  }

  function enqueue(node: TreeNode, wanted: Wanted[]) {
    for (const { alias, kind } of wanted) if (kind === 'prod') required.add(alias);
    if (Math.max(++count, required.size) > LIMITS.packagesInTree || node.chain.length > MAX_DEPTH)
      throw new Failure(
        'LIMIT_EXCEEDED',
        `This needs more than the limit of ${LIMITS.packagesInTree} packages, or nests deeper than ${MAX_DEPTH}.`,
      );
    queue.push(node);
    node.edges = wanted.map((edge) => ({ ...edge, from: node }));
    for (const edge of node.edges) {
      edgesByAlias.set(edge.alias, [...(edgesByAlias.get(edge.alias) ?? []), edge]);
      // Ask ahead, so that the requests overlap while the layout itself stays in order.
      if (edge.kind !== 'optional-peer' && !serves(node.find(edge.alias)?.manifest, edge))
        ahead(choose, edge).catch(() => {});
    }
  }

  /** For a package that is in its earlier place. */
  const stillServes = (manifest: Manifest | undefined, edge: Edge) =>
    serves(manifest, edge) || (earlier.keepsConflicts && isPeer(edge) && earlier.isKept(edge.from));

  /** Would `manifest` in `folder` come between some package and the version that it relies on? */
  const shadows = (
    folder: TreeNode,
    alias: string,
    manifest: Manifest,
    accepts: typeof stillServes = serves,
  ) =>
    edgesByAlias.get(alias)!.some((edge) => {
      if (!(edge.settled || isPeer(edge)) || accepts(manifest, edge)) return false;
      return edge.from.chain.find((above) => above === folder || above.children.has(alias)) === folder;
    });

  const peersFit = (folder: TreeNode, dependent: TreeNode, manifest: Manifest, rule: OverrideRule) =>
    needsOf(manifest, rule)
      .filter(isPeer)
      .every((peer) => {
        const found = folder.find(peer.alias);
        return !found || (serves(found.manifest, peer) && found === dependent.find(peer.alias));
      });

  function folderFor(edge: Edge, manifest: Manifest) {
    // A peer is shared with whoever asked for the package, so it can never sit inside that package.
    const lowest = isPeer(edge) ? edge.from.parent! : edge.from;
    const { chain } = lowest;
    const taken = chain.findIndex((folder) => folder.children.has(edge.alias));
    const free = chain.slice(0, taken < 0 ? undefined : taken).reverse();
    return free.find(
      (folder) =>
        (folder === lowest && !isPeer(edge)) ||
        (!shadows(folder, edge.alias, manifest) &&
          (folder === lowest || peersFit(folder, lowest, manifest, edge.rule))),
    );
  }

  /** What the earlier tree had for an edge, if that is not placed yet and can be where it was. */
  async function earlierPlaceFor(edge: Edge, found: TreeNode | undefined) {
    const { alias, from } = edge;
    const folder = from.chain.find((each) => each.children.has(alias) || earlier.has(each.pathOf(alias)));
    if (from === root || !folder || folder.children.has(alias)) return undefined;
    // A copy that was nested because of the version above it goes when that version changes to one that serves.
    if (found && earlier.isReplaced(found) && serves(found.manifest, edge)) return undefined;
    if (narrowed.some(({ name }) => name === edge.name)) return undefined;
    const manifest = await earlier.manifestAt(folder.pathOf(alias));
    if (!manifest || !stillServes(manifest, edge) || shadows(folder, alias, manifest, stillServes))
      return undefined;
    const lostPeer = needsOf(manifest, edge.rule).some((peer) => {
      const there = isPeer(peer) && folder.find(peer.alias);
      return there && earlier.isReplaced(there) && !serves(there.manifest, peer);
    });
    return lostPeer ? undefined : { folder, manifest };
  }

  function place(edge: Edge, folder: TreeNode, manifest: Manifest) {
    throwIfCancelled(signal);
    const node = folder.add(edge.alias, manifest);
    node.rule = rules.get(placeOf(node)) ?? edge.rule;
    enqueue(node, needsOf(manifest, node.rule));
    onPlace?.(node, edge);
    return node;
  }

  function peerConflict(edge: Edge, manifest: Manifest) {
    const found = edge.from.find(edge.alias);
    const others = edgesByAlias.get(edge.alias)!.filter((other) => isPeer(other) && !serves(manifest, other));
    const untried = [edge, ...others].find(
      (spec) => !narrowed.some(({ name, range }) => name === spec.name && range === spec.range),
    );
    if (untried) throw new Narrow(untried);
    const instead = found ? `${found.id} is installed` : `${others[0]?.from.id} needs ${others[0]?.range}`;
    const conflict = `${edge.from.id} needs ${edge.alias}@${edge.range} as a peer, but ${instead}.`;
    if (root.edges.some(({ alias }) => root.find(alias) === edge.from))
      throw new Failure(
        'PEER_CONFLICT',
        `${conflict} npm refuses this too. Install versions that agree, in one call. Or add --legacy-peer-deps to the packages, which installs no peers and checks none.`,
      );
    warnings.push(conflict);
  }

  async function settle(edge: Edge) {
    let found = edge.from.find(edge.alias);
    if (!found && edge.kind === 'optional-peer') return;
    const kept = await earlierPlaceFor(edge, found);
    if (kept) found = place(edge, kept.folder, kept.manifest);
    if (serves(found?.manifest, edge)) return;
    if (found && earlier.isKept(found) && stillServes(found.manifest, edge))
      return warnings.push(
        `${edge.from.id} needs ${edge.alias}@${edge.range} as a peer, but the lockfile has ${found.id}.`,
      );
    let manifest: Manifest;
    try {
      manifest = await choose(edge);
    } catch (error) {
      if (edge.kind.startsWith('optional') && hasCode(error, 'PACKAGE_NOT_FOUND', 'VERSION_NOT_FOUND'))
        return;
      throw edge.from === root ? error : neededBy(edge.from.id, error);
    }
    const folder = folderFor(edge, manifest);
    if (folder) place(edge, folder, manifest);
    else peerConflict(edge, manifest);
  }

  enqueue(
    root,
    roots.map((spec) => ({ ...spec, rule: overrides.forDependency(spec.alias, printRange(spec)).rule })),
  );
  // What was in the earlier tree goes first, or a newcomer's dependencies would take its places.
  const isEarlier = (node: TreeNode) => node === root || earlier.isKept(node);
  while (queue.length) {
    const [node] = queue.splice(Math.max(0, queue.findIndex(isEarlier)), 1) as [TreeNode];
    for (const edge of node.edges) {
      await settle(edge);
      edge.settled = true;
    }
  }
  return { root, warnings };
}
