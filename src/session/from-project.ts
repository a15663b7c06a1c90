import { z } from 'zod';
import { Failure, messageOf } from '../core/failure.ts';
import { aliasAt } from '../packages/lockfile.ts';
import { projectManifest } from '../packages/manifest.ts';
import { legacyPeerDepsIn } from '../packages/npmrc.ts';
import { OverrideRule } from '../packages/override-rule.ts';
import { parseOverrides, withReferencesFilled } from '../packages/overrides.ts';
import { parseDependency, printSpec } from '../packages/spec.ts';
import { newSession, parseJson, type Session } from './format.ts';

const entries = z.record(
  z.string(),
  z.object({ name: z.string().optional(), version: z.string().optional() }),
);

/** Versions 2 and 3 list `packages` by path. Version 1 has `dependencies` by name. */
const lockfile = z.union([
  z.object({ packages: entries }).transform(({ packages }) => packages),
  z
    .object({ lockfileVersion: z.literal(1), dependencies: entries.default({}) })
    .transform(({ dependencies }) =>
      Object.fromEntries(
        Object.entries(dependencies).map(([name, entry]) => [`node_modules/${name}`, entry]),
      ),
    ),
]);

const otherRanges = projectManifest.shape.dependencies.catch(undefined);
const project = projectManifest.extend({
  optionalDependencies: otherRanges,
  peerDependencies: otherRanges,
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

/** A session with a project's own versions and settings, and a note of what had to be left out. */
export function sessionFromProject(
  packageJson: string,
  packageLock?: string,
  files: Session['files'] = {},
  npmrc = '',
) {
  const manifest = read('package.json', packageJson, project);
  const { name = 'Project', dependencies, devDependencies } = manifest;
  const locked = packageLock === undefined ? {} : read('package-lock.json', packageLock, lockfile);
  const leftOut: string[] = [];
  const packages = Object.entries({ ...devDependencies, ...dependencies }).flatMap(([alias, wanted]) => {
    try {
      const spec = parseDependency(alias, wanted);
      const entry = locked[`node_modules/${alias}`];
      // An entry without a version is a link to a folder of the project, and no package of the registry.
      if (entry && !entry.version) throw new Error('linked');
      return printSpec({ ...spec, range: entry?.version?.replace(/^npm:.*@/, '') ?? spec.range });
    } catch {
      leftOut.push(alias);
      return [];
    }
  });
  const pins = Object.entries(locked)
    .filter(
      ([path, { version }]) =>
        path.startsWith('node_modules/') && version && !leftOut.includes(aliasAt(path)),
    )
    .sort(([a], [b]) => a.split('node_modules').length - b.split('node_modules').length)
    .map(([path, entry]) => `${entry.name ?? aliasAt(path)}@${entry.version}`);
  const direct = Object.keys({ ...devDependencies, ...dependencies }).filter(
    (alias) => !leftOut.includes(alias),
  );
  const { overrides, fault } = overridesOf(manifest, direct);
  const settings = { overrides, legacyPeerDeps: legacyPeerDepsIn(npmrc) };
  const notes = [
    packageLock === undefined && 'There was no package-lock.json, so these are the newest versions that fit.',
    leftOut.length && `Left out, as they are not from the registry: ${leftOut.join(', ')}.`,
    fault,
  ];
  return {
    session: { ...newSession(name, files, packages, settings), pins: [...new Set(pins)] },
    note: notes.filter(Boolean).join(' ') || undefined,
  };
}
