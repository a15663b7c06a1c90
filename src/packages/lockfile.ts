import { z } from 'zod';
import { projectManifest, sharedFields, type Manifest } from './manifest.ts';
import { OverrideRule } from './override-rule.ts';
import { overridesSchema } from './overrides.ts';
import { parseDependency, parseSpec, printRange, splitAtVersion } from './spec.ts';
import { isPeer, type Edge, type TreeNode } from './tree.ts';

const lockedPackage = sharedFields.extend({ name: z.string().optional(), integrity: z.string() });
const lockedRoot = projectManifest.required({ name: true });

/** What decides a tree besides its dependencies. npm keeps these in package.json and in `.npmrc`. */
export const treeSettings = z.object({
  overrides: overridesSchema.optional(),
  legacyPeerDeps: z.boolean().optional(),
});
export type TreeSettings = z.infer<typeof treeSettings>;

export const settingsOf = ({ overrides, legacyPeerDeps }: TreeSettings): TreeSettings => ({
  ...(overrides && { overrides }),
  ...(legacyPeerDeps !== undefined && { legacyPeerDeps }),
});

/** The tree that a link or a project came with. Only its versions are known until an install has fetched them. */
const expectedTree = z.object({
  /** As `name@version`. Of several versions of a package, the one that is highest in the tree comes first. */
  pins: z.array(z.string()),
  /** By path. A package at the top of the tree may be left out, as `pins` tells its version. */
  places: z.record(z.string(), z.string()).optional(),
  /** It is a project's lockfile, so whatever an install adds to it or leaves out of it is told. */
  isProject: z.boolean().optional(),
});
export type ExpectedTree = z.infer<typeof expectedTree>;

/**
 * npm's lockfile, version 3. It names no registry, so it installs from whichever one is configured.
 * It also holds its settings, so that they go wherever it goes. `npmProject` moves them to where npm reads them.
 */
export interface Lockfile extends TreeSettings {
  name: string;
  lockfileVersion: 3;
  requires: true;
  packages: Record<string, z.infer<typeof lockedRoot> | z.infer<typeof lockedPackage>>;
  expected?: ExpectedTree;
  /** Private packages that stayed with the author of a link, as `name@version`. No registry is asked about them. */
  withheld?: string[];
  /** What the session wants and a policy keeps out. Each is installed again when it opens under one that allows it. */
  setAside?: string[];
}

const NAME = 'workspace';

export const emptyLockfile = (): Lockfile => ({
  name: NAME,
  lockfileVersion: 3,
  requires: true,
  packages: { '': { name: NAME } },
});

export const lockfileSchema: z.ZodType<Lockfile> = treeSettings.extend({
  name: z.string(),
  lockfileVersion: z.literal(3),
  requires: z.literal(true),
  packages: z.object({ '': lockedRoot }).catchall(lockedPackage.loose()),
  expected: expectedTree.optional(),
  withheld: z.array(z.string()).optional(),
  setAside: z.array(z.string()).optional(),
});

export const isWithheld = ({ withheld = [] }: Lockfile, name: string) =>
  withheld.some((pin) => splitAtVersion(pin)[0] === name);

export const isSetAside = ({ setAside = [] }: Lockfile, name: string) =>
  setAside.some((spec) => parseSpec(spec).alias === name);

/** The private packages that a session lacks because its author kept them, and not because of a policy. */
export const keptByAuthor = (lockfile: Lockfile) =>
  (lockfile.withheld ?? []).filter((pin) => !isSetAside(lockfile, splitAtVersion(pin)[0]));

/** A lockfile that says what is wanted and holds no version yet. An install fills it in. */
export function lockfileOf(specs: string[], settings: TreeSettings = {}): Lockfile {
  const dependencies = Object.fromEntries(specs.map(parseSpec).map((spec) => [spec.alias, printRange(spec)]));
  return { ...emptyLockfile(), packages: { '': { name: NAME, dependencies } }, ...settingsOf(settings) };
}

export const aliasAt = (path: string) =>
  path.slice(path.lastIndexOf('node_modules/') + 'node_modules/'.length);

export function writeLockfile(root: TreeNode, settings: TreeSettings): Lockfile {
  const declared = (kind: Edge['kind']) => {
    const entries = root.edges
      .filter((edge) => edge.kind === kind)
      .map((edge) => [edge.alias, printRange(edge)] as const);
    return entries.length ? Object.fromEntries(entries) : undefined;
  };
  const lockfile = { ...emptyLockfile(), ...settingsOf(settings) };
  lockfile.packages[''] = { name: NAME, dependencies: declared('prod'), devDependencies: declared('dev') };

  const neededWithout = {
    dev: root.reachable((edge) => edge.kind !== 'dev'),
    optional: root.reachable((edge) => edge.kind !== 'optional'),
    peer: root.reachable((edge) => !isPeer(edge)),
  };
  for (const node of [...root.reachable()].sort((a, b) => a.path.localeCompare(b.path, 'en'))) {
    const { name, integrity, ...fields } = node.manifest!;
    const flags = Object.entries(neededWithout).filter(([, needed]) => !needed.has(node));
    lockfile.packages[node.path] = {
      ...(name !== aliasAt(node.path) && { name }),
      ...sharedFields.parse(fields),
      integrity,
      ...Object.fromEntries(flags.map(([flag]) => [flag, true])),
    };
  }
  return lockfile;
}

/** What the user asked for. `devDependencies` holds only the `@types` that were chosen for them. */
export const declaredIn = (lockfile: Lockfile) =>
  Object.entries(lockedRoot.parse(lockfile.packages['']).dependencies ?? {}).map(([alias, range]) =>
    parseDependency(alias, range),
  );

/** Each locked package by its path. Those highest in the tree come first, as they are the first choice for a range. */
export function manifestsIn(lockfile: Lockfile) {
  const manifests = new Map<string, Manifest>();
  const depthOf = ([path]: [string, unknown]) => path.split('node_modules/').length;
  for (const [path, entry] of Object.entries(lockfile.packages).sort((a, b) => depthOf(a) - depthOf(b))) {
    if (!path) continue;
    const locked = lockedPackage.parse(entry);
    manifests.set(path, { ...locked, name: locked.name ?? aliasAt(path) });
  }
  return manifests;
}

export const pinOf = ({ name, version }: Pick<Manifest, 'name' | 'version'>) => `${name}@${version}`;

/** Every version in the tree, installed or only expected so far, as `name@version`. */
export const pinsIn = (lockfile: Lockfile) =>
  lockfile.expected?.pins ?? [...new Set([...manifestsIn(lockfile).values()].map(pinOf))];

/** The version at each path of the tree, installed or only expected so far. */
export const placesIn = (lockfile: Lockfile): Record<string, string> =>
  lockfile.expected?.places ??
  Object.fromEntries([...manifestsIn(lockfile)].map(([path, manifest]) => [path, pinOf(manifest)]));

/** A lockfile as npm wants it: a package.json, a package-lock.json and the lines of an `.npmrc`. */
export function npmProject({ overrides, legacyPeerDeps, packages, name: title }: Lockfile) {
  const top = new OverrideRule(overrides);
  // npm refuses a direct dependency that is not spelled as its override is. The lockfile still holds the version.
  function respelled([alias, version]: [string, string]) {
    const { replacement = version } = top.forDependency(alias, version);
    return [alias, replacement.startsWith('$') ? version : replacement];
  }
  const root = lockedRoot.parse(packages['']);
  for (const field of ['dependencies', 'devDependencies'] as const)
    if (root[field]) root[field] = Object.fromEntries(Object.entries(root[field]).map(respelled));
  const { name, ...declared } = root;
  return {
    manifest: { name, private: true, type: 'module', ...declared, overrides },
    lockfile: { ...emptyLockfile(), name: title, packages: { ...packages, '': root } },
    npmrc: legacyPeerDeps ? 'legacy-peer-deps=true\n' : '',
  };
}

/** The files that `npm ci` needs. */
export function npmFiles(ours: Lockfile) {
  const { manifest, lockfile, npmrc } = npmProject(ours);
  const print = (value: object) => `${JSON.stringify(value, null, 2)}\n`;
  return {
    'package.json': print(manifest),
    'package-lock.json': print(lockfile),
    ...(npmrc ? { '.npmrc': npmrc } : {}),
  };
}

const npmLockfile = z.object({ packages: z.record(z.string(), z.unknown()) });

/** A lockfile that npm wrote: what it declares, pinned, and a lockfile that holds its versions of the rest. */
export function readNpmLockfile(text: string) {
  const { '': root, ...entries } = npmLockfile.parse(JSON.parse(text)).packages;
  const lockfile = emptyLockfile();
  // Links and Git sources have no integrity, and cannot be installed here.
  for (const [path, entry] of Object.entries(entries)) {
    const locked = lockedPackage.safeParse(entry).data;
    if (locked && path.startsWith('node_modules/')) lockfile.packages[path] = locked;
  }
  const manifests = manifestsIn(lockfile);
  const { dependencies, devDependencies } = projectManifest.parse(root);
  const declared = Object.entries({ ...devDependencies, ...dependencies }).map(([alias, wanted]) => {
    const { name, version } = manifests.get(`node_modules/${alias}`) ?? {};
    return {
      alias,
      spec: `${alias}@${!version ? wanted : name === alias ? version : `npm:${name}@${version}`}`,
    };
  });
  return { lockfile, declared };
}
