import { throwIfCancelled } from '../core/failure.ts';
import type { Archive } from './archive.ts';
import { cautionsAbout, flagsOn } from './cautions.ts';
import { heldToOverrides, overriddenDirectly } from './direct-overrides.ts';
import type { Download, Downloader } from './download.ts';
import { differencesFrom, earlierTree } from './earlier-tree.ts';
import { declaredIn, emptyLockfile, manifestsIn, writeLockfile, type Lockfile } from './lockfile.ts';
import type { Manifest } from './manifest.ts';
import { typesPackageOf } from './names.ts';
import { OverrideRule } from './override-rule.ts';
import { parseOverrides, withReferencesFilled } from './overrides.ts';
import { pickTypes } from './pick-types.ts';
import type { PickVersion } from './pick-version.ts';
import { preferring } from './pins.ts';
import type { Reputation } from './reputation.ts';
import { resolveTree } from './resolve-tree.ts';
import { parseSpec, printRange, splitAtVersion, type Spec } from './spec.ts';
import { isForOnePlatform, serves, type TreeNode } from './tree.ts';
import { sparingWithheld } from './withheld.ts';

/** A package and its place, such as `node_modules/a/node_modules/b`. */
export interface PlacedPackage {
  path: string;
  name: string;
  version: string;
  integrity: string;
  archive: Archive;
  hasNativeAddon: boolean;
}

/** A package that the user asked for. */
export interface Dependency {
  name: string;
  version: string;
  /** `bundled`, `none`, or the release taken, such as `@types/name@1.2.3`. */
  types: string;
  aliasOf?: string;
  /** A warning casts doubt on the package itself, so an agent needs approval to install it. */
  flagged?: true;
  /** From a file of the user's. The registry is never asked about it. */
  private?: true;
  warnings?: string[];
}

export interface Installation {
  lockfile: Lockfile;
  dependencies: Dependency[];
  packages: PlacedPackage[];
  warnings: string[];
}

export interface InstallProgress {
  /** Packages found so far, and how many of them are ready. */
  total: number;
  done: number;
  current: string;
}

type OnProgress = (progress: InstallProgress) => void;

export interface InstallRequest {
  lockfile: Lockfile;
  add?: string[];
  remove?: string[];
  /** Exact versions to prefer wherever they fit, as `name@version`. One that cannot be had is passed over. */
  pins?: string[];
  /** Private packages, as `npm pack` makes them. Each becomes a dependency. */
  tarballs?: Uint8Array<ArrayBuffer>[];
  /** The `overrides` of a package.json, as written there. They replace the lockfile's, and hold for later installs. */
  overrides?: unknown;
  /** Peers are neither installed nor checked. This too holds for later installs. */
  legacyPeerDeps?: boolean;
}

export const emptyInstallation = (): Installation => ({
  lockfile: emptyLockfile(),
  dependencies: [],
  packages: [],
  warnings: [],
});

/** Beyond these, downloads wait for the whole tree, which may yet be refused for its size. */
const EARLY_DOWNLOADS = 150;

const pinned = (alias: string, { name, version }: Manifest): Spec => ({ alias, name, range: version });

/** A project's packages may be installed a few at a time, so a `$name` that is not among them yet is found in the pins. */
function overridesFor({ overrides, lockfile, pins = [] }: InstallRequest, wanted: Map<string, Spec>) {
  if (overrides === undefined) return lockfile.overrides;
  const given = parseOverrides(overrides);
  const rangeOf = (name: string) =>
    wanted.has(name)
      ? printRange(wanted.get(name)!)
      : pins.find((pin) => pin.startsWith(`${name}@`))?.slice(name.length + 1);
  return given && withReferencesFilled(given, [...wanted.keys()], rangeOf);
}

/** Computes a new installation from an old lockfile. It changes nothing, so a failure loses nothing. */
export function createInstaller(
  pickAny: PickVersion,
  download: Downloader,
  reputation: Reputation,
  isRegistryDown: () => boolean,
  isLegacyByDefault = false,
) {
  async function install(
    request: InstallRequest,
    onProgress: OnProgress | undefined,
    signal: AbortSignal,
  ): Promise<Installation> {
    const { lockfile, add = [], remove = [], tarballs = [] } = request;
    const pins = [...(lockfile.expected?.pins ?? []), ...(request.pins ?? [])];
    const chosenForPeers = request.legacyPeerDeps ?? lockfile.legacyPeerDeps;
    const locked = manifestsIn(lockfile);
    const adopted = await Promise.all(tarballs.map(download.adopt));
    for (const manifest of adopted) locked.set(`node_modules/${manifest.name}`, manifest);
    const { pick, pinned: pickPinned } = preferring(pins, sparingWithheld(lockfile, pins, pickAny));
    const earlier = earlierTree(lockfile, pickPinned);
    const downloads = new Map<string, Promise<Download>>();
    let done = 0;

    function fetchOnce(manifest: Manifest) {
      const report = () => onProgress?.({ total: downloads.size, done, current: manifest.name });
      if (!downloads.has(manifest.integrity)) {
        const promise = download(manifest, signal);
        downloads.set(manifest.integrity, promise);
        promise.then(() => (done++, report())).catch(() => {});
        report();
      }
      return downloads.get(manifest.integrity)!;
    }

    async function typesFor(manifest: Manifest) {
      const candidate =
        (await pickPinned(typesPackageOf(manifest.name), '*')) ?? (await pickTypes(pick, manifest));
      // Once a package ships its own types, its @types releases are empty stubs.
      return candidate && (await fetchOnce(candidate)).hasTypes ? candidate : undefined;
    }

    /** Nobody asked for a version of the `@types` that we choose, so an override of them wins. */
    async function asOverridden(types: Manifest | undefined) {
      const spec = types && overriddenDirectly(top, pinned(types.name, types), specs);
      return !spec || serves(types, spec) ? types : pick(spec.name, spec.range);
    }

    /** What is already installed needs no registry; only a package that is new or was named again is looked up. */
    async function prepare(spec: Spec, named: boolean) {
      const asked = named || !locked.has(`node_modules/${spec.alias}`);
      const old = (alias: string) => (asked ? undefined : locked.get(`node_modules/${alias}`));
      const manifest =
        old(spec.alias) ?? (await pick(spec.name, spec.range).catch(reputation.explain(spec.name)));
      const [contents] = await Promise.all([fetchOnce(manifest), asked && reputation.look(spec.name)]);
      if (contents.hasTypes) return { alias: spec.alias, manifest, contents };
      const types = asked ? await typesFor(manifest) : old(typesPackageOf(spec.alias));
      return { alias: spec.alias, manifest, contents, types: await asOverridden(types) };
    }

    // A bare name asks for what is already wanted, if that is still waiting to be installed.
    const waiting = declaredIn(lockfile).filter(({ alias }) => !locked.has(`node_modules/${alias}`));
    const asked = add
      .map(parseSpec)
      .map((spec) => waiting.find(({ alias }) => alias === spec.alias && spec.range === '*') ?? spec);
    const wanted = new Map(
      [...declaredIn(lockfile), ...adopted.map((manifest) => pinned(manifest.name, manifest)), ...asked].map(
        (spec) => [spec.alias, spec],
      ),
    );
    for (const alias of remove) wanted.delete(alias);
    const overrides = overridesFor(request, wanted);
    const top = new OverrideRule(overrides);
    const specs = [...wanted.values()];
    const direct = await Promise.all(
      specs.map(async (spec) => prepare(heldToOverrides(top, spec, specs), asked.includes(spec))),
    );
    // A tag or a range may have led to a version that another override is about.
    const chosen = direct.map(({ alias, manifest }) => pinned(alias, manifest));
    for (const spec of chosen) heldToOverrides(top, spec, chosen);

    const roots = direct.flatMap(({ alias, manifest, types }) => [
      { ...pinned(alias, manifest), kind: 'prod' as const },
      ...(types && !wanted.has(typesPackageOf(alias))
        ? [{ ...pinned(typesPackageOf(alias), types), kind: 'dev' as const }]
        : []),
    ]);
    const treeWith = (peerTypes: Manifest[], legacyPeerDeps: boolean) =>
      resolveTree(
        [...roots, ...peerTypes.map((types) => ({ ...pinned(types.name, types), kind: 'dev' as const }))],
        {
          pick,
          pickPinned,
          overrides: top,
          legacyPeerDeps,
          earlier,
          signal,
          locked: [
            ...direct.flatMap(({ manifest, types }) => (types ? [manifest, types] : manifest)),
            ...peerTypes,
            ...locked.values(),
          ],
          onPlace(node, edge) {
            const isNeeded = edge.kind !== 'optional' && !edge.from.manifest?.cpu;
            if (isNeeded && downloads.size < EARLY_DOWNLOADS) void fetchOnce(node.manifest!);
          },
        },
      );

    /** A library's types build on those of its peers, which come with it although nobody named them. */
    async function typesOfPeers(root: TreeNode) {
      const peers = new Set(direct.flatMap(({ manifest }) => Object.keys(manifest.peerDependencies ?? {})));
      const found = [...peers].map(async (alias) => {
        const [manifest, name] = [root.find(alias)?.manifest, typesPackageOf(alias)];
        if (!manifest || wanted.has(alias) || root.find(name) || (await fetchOnce(manifest)).hasTypes)
          return [];
        const old = locked.get(`node_modules/${name}`);
        const isUnchanged = locked.get(`node_modules/${alias}`)?.version === manifest.version;
        return (await asOverridden(isUnchanged ? old : await typesFor(manifest))) ?? [];
      });
      return (await Promise.all(found)).flat();
    }

    // A project's lockfile does not say that it was made with `--legacy-peer-deps`, but its missing peers do.
    const wasMadeLegacy =
      chosenForPeers === undefined &&
      lockfile.expected?.isProject &&
      !earlier.hadPeersOf((await treeWith([], true)).root, roots);
    const legacyPeerDeps = chosenForPeers ?? (wasMadeLegacy || isLegacyByDefault);
    const bare = await treeWith([], legacyPeerDeps);
    const peerTypes = await typesOfPeers(bare.root);
    const { root, warnings } = peerTypes.length ? await treeWith(peerTypes, legacyPeerDeps) : bare;

    const needed = [...root.reachable((edge, to) => !isForOnePlatform(edge, to))];
    const packages = await Promise.all(
      needed.map(async ({ path, manifest }) => {
        const { name, version, integrity } = manifest!;
        const { archive, hasNativeAddon } = await fetchOnce(manifest!);
        return { path, name, version, integrity, archive, hasNativeAddon };
      }),
    );
    throwIfCancelled(signal);

    const dependencies = direct.map(({ alias, manifest, contents }): Dependency => {
      const types = contents.hasTypes ? undefined : root.find(typesPackageOf(alias))?.manifest;
      const cautions = [...reputation.known(manifest.name), ...cautionsAbout({ manifest, contents, types })];
      return {
        name: alias,
        version: manifest.version,
        types: contents.hasTypes ? 'bundled' : types ? `${types.name}@${types.version}` : 'none',
        ...(contents.isPrivate && { private: true }),
        ...(alias !== manifest.name && { aliasOf: manifest.name }),
        ...(reputation.known(manifest.name).length + flagsOn(manifest).length > 0 && { flagged: true }),
        ...(cautions.length > 0 && { warnings: cautions }),
      };
    });
    if (isRegistryDown())
      warnings.push('The registry cannot be reached, so this came from the cache. Newer versions may exist.');
    // `false` is worth keeping only where it stands against the default.
    const settings = {
      overrides,
      legacyPeerDeps: legacyPeerDeps || isLegacyByDefault ? legacyPeerDeps : undefined,
    };
    const written = writeLockfile(root, settings);
    const settled = [...remove, ...adopted.map(({ name }) => name)];
    const withheld = lockfile.withheld?.filter((pin) => !settled.includes(splitAtVersion(pin)[0]));
    if (withheld?.length) written.withheld = withheld;
    const setAside = lockfile.setAside?.filter((spec) => !wanted.has(parseSpec(spec).alias));
    if (setAside?.length) written.setAside = setAside;
    if (wasMadeLegacy)
      warnings.push(
        'The lockfile was made without checking peer dependencies, so this session installs as npm does with --legacy-peer-deps.',
      );
    warnings.push(...differencesFrom(lockfile, written, add.length + adopted.length > 0));
    return { lockfile: written, dependencies, packages, warnings };
  }

  return (request: InstallRequest, onProgress?: OnProgress, signal?: AbortSignal) => {
    // After a failure, the downloads that are left would only hold up the next install.
    const over = new AbortController();
    const either = AbortSignal.any(signal ? [signal, over.signal] : [over.signal]);
    return install(request, onProgress, either).finally(() => over.abort());
  };
}
