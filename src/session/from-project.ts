import { z } from 'zod';
import { Failure, messageOf } from '../core/failure.ts';
import { aliasAt, type ExpectedTree } from '../packages/lockfile.ts';
import { projectManifest, sharedFields } from '../packages/manifest.ts';
import { isFromRegistry, npmLockfileEntries, type NpmEntry } from '../packages/npm-lockfile.ts';
import { legacyPeerDepsIn } from '../packages/npmrc.ts';
import { OverrideRule } from '../packages/override-rule.ts';
import { parseOverrides, withReferencesFilled } from '../packages/overrides.ts';
import { fits } from '../packages/pick-version.ts';
import { parseDependency, printSpec, type Spec } from '../packages/spec.ts';
import { newSession, parseJson, type Session } from './format.ts';

const otherRanges = projectManifest.shape.dependencies.catch(undefined);
const project = projectManifest.extend({
  optionalDependencies: otherRanges,
  peerDependencies: otherRanges,
  peerDependenciesMeta: sharedFields.shape.peerDependenciesMeta,
  overrides: z.unknown().optional(),
});

function read<T>(name: string, text: string, schema: z.ZodType<T>) {
  const { data, error } = schema.safeParse(parseJson(name, text));
  if (error) throw new Failure('INVALID_INPUT', `${name} is not as npm writes it: ${z.prettifyError(error)}`);
  return data;
}

/** Other package managers accept overrides that npm refuses, so a fault in them is told and the project still opens. */
function overridesOf(manifest: z.infer<typeof project>, direct: string[]) {
  const { peerDependencies, dependencies, optionalDependencies, devDependencies } = manifest;
  const ranges = new Map(
    Object.entries({ ...peerDependencies, ...dependencies, ...optionalDependencies, ...devDependencies }),
  );
  try {
    const given = parseOverrides(manifest.overrides);
    const overrides = given && withReferencesFilled(given, direct, (name) => ranges.get(name));
    const top = new OverrideRule(overrides);
    const conflict = [...ranges].find(([alias, range]) => {
      const { replacement = range } = top.forDependency(alias, range);
      return replacement !== range && !replacement.startsWith('$');
    });
    const fault =
      conflict &&
      `npm refuses this package.json (EOVERRIDE): an override conflicts with the direct dependency ${conflict.join('@')}.`;
    return { overrides, fault };
  } catch (error) {
    return { fault: `${messageOf(error)} They were left out.` };
  }
}

type Locked = Map<string, NpmEntry>;

/** The project's own dependencies. npm installs its peers and optional ones too, unless the lockfile is without them. */
function rangesIn(
  manifest: z.infer<typeof project>,
  locked: Locked | undefined,
  isLegacy: boolean | undefined,
) {
  const { dependencies, devDependencies, optionalDependencies = {}, peerDependencies = {} } = manifest;
  const peers = Object.entries(peerDependencies).filter(
    ([alias]) => !manifest.peerDependenciesMeta?.[alias]?.optional && (locked || !isLegacy),
  );
  const isThere = ([alias]: [string, string]) => !locked || locked.has(`node_modules/${alias}`);
  return {
    ...Object.fromEntries(peers.filter(isThere)),
    ...dependencies,
    ...Object.fromEntries(Object.entries(optionalDependencies).filter(isThere)),
    ...devDependencies,
  };
}

function registrySpec(alias: string, wanted: string) {
  try {
    return parseDependency(alias, wanted);
  } catch {
    return undefined;
  }
}

/** Each dependency at its locked version, and those for which that is not possible, by the reason. */
function lockedSpecs(ranges: Record<string, string>, optional: object, locked: Locked | undefined) {
  const specs: Spec[] = [];
  const [elsewhere, native, unlocked]: [string[], string[], string[]] = [[], [], []];
  for (const [alias, wanted] of Object.entries(ranges)) {
    const spec = registrySpec(alias, wanted);
    const entry = locked?.get(`node_modules/${alias}`);
    if (!spec || entry?.link) elsewhere.push(alias);
    else if (Object.hasOwn(optional, alias) && (entry?.os || entry?.cpu)) native.push(alias);
    else if (
      entry &&
      isFromRegistry(entry) &&
      (entry.name ?? alias) === spec.name &&
      fits(entry.version!, spec.range)
    )
      specs.push({ ...spec, range: entry.version! });
    else {
      specs.push(spec);
      if (locked) unlocked.push(`${printSpec(spec)} (the lockfile has ${entry?.version ?? 'none'})`);
    }
  }
  return { specs, elsewhere, native, unlocked };
}

function treeIn(locked: Locked, leftOut: string[]): ExpectedTree {
  const depthOf = (path: string) => path.split('node_modules/').length;
  const isLeftOut = (path: string) =>
    leftOut.some((alias) => `${path}/`.startsWith(`node_modules/${alias}/`));
  const places = [...locked]
    .filter(([path]) => path.startsWith('node_modules/') && !isLeftOut(path))
    .filter(([, entry]) => isFromRegistry(entry) && !entry.inBundle)
    .sort(([a], [b]) => depthOf(a) - depthOf(b))
    .map(([path, entry]) => [path, `${entry.name ?? aliasAt(path)}@${entry.version}`] as const);
  return {
    pins: [...new Set(places.map(([, pin]) => pin))],
    places: Object.fromEntries(places),
    isProject: true,
  };
}

/** A session with a project's own tree and settings, and a note of what had to be left out. */
export function sessionFromProject(
  packageJson: string,
  packageLock?: string,
  files: Session['files'] = {},
  npmrc = '',
) {
  const manifest = read('package.json', packageJson, project);
  const locked =
    packageLock === undefined ? undefined : read('package-lock.json', packageLock, npmLockfileEntries);
  // npm marks a package as a peer only where it has installed peers.
  const hasPeers = [...(locked?.values() ?? [])].some(({ peer }) => peer);
  const legacyPeerDeps = legacyPeerDepsIn(npmrc) ?? (hasPeers ? false : undefined);
  const ranges = rangesIn(manifest, locked, legacyPeerDeps);
  const { specs, elsewhere, native, unlocked } = lockedSpecs(
    ranges,
    manifest.optionalDependencies ?? {},
    locked,
  );
  const { overrides, fault } = overridesOf(
    manifest,
    specs.map(({ alias }) => alias),
  );
  const session = newSession(manifest.name ?? 'Project', files, specs.map(printSpec), {
    overrides,
    legacyPeerDeps,
  });
  if (locked) session.lockfile.expected = treeIn(locked, [...elsewhere, ...native]);
  const notes = [
    !locked && 'There was no package-lock.json, so these are the newest versions that fit.',
    unlocked.length &&
      `The lockfile no longer fits package.json, so the newest version that fits is taken for ${unlocked.join(', ')}. Run npm install in the project to bring it up to date.`,
    elsewhere.length && `Left out, as they are not from the registry: ${elsewhere.join(', ')}.`,
    native.length && `Left out, as they are optional and built for one platform: ${native.join(', ')}.`,
    fault,
  ];
  return { session, note: notes.filter(Boolean).join(' ') || undefined };
}
