import semver from 'semver';
import { parseAllDocuments } from 'yaml';
import { z } from 'zod';
import { idsOf, splitId, type Locked } from './locked.ts';

const reference = z.union([
  z.string(),
  z.object({ version: z.string() }).transform(({ version }) => version),
]);
const references = z.record(z.string(), reference).optional();
const needs = z.object({
  dependencies: references,
  devDependencies: references,
  optionalDependencies: references,
});
const entry = needs.extend({
  resolution: z.object({ integrity: z.string().optional() }).optional(),
  os: z.unknown().optional(),
  cpu: z.unknown().optional(),
});
const lockfile = needs.extend({
  lockfileVersion: z.string(),
  importers: z.record(z.string(), needs).optional(),
  packages: z.record(z.string(), entry).default({}),
  snapshots: z.record(z.string(), needs).optional(),
});

const allOf = (each: z.infer<typeof needs> = {}) => ({
  ...each.optionalDependencies,
  ...each.devDependencies,
  ...each.dependencies,
});

/** Versions 5, 6 and 9, which write an id as `/name/1.0.0_peers`, `/name@1.0.0(peers)` and `name@1.0.0(peers)`. */
export function readPnpm(text: string): Locked {
  // A document before the last locks pnpm itself.
  const document = parseAllDocuments(text, { schema: 'failsafe', uniqueKeys: false }).at(-1);
  if (document?.errors[0]) throw document.errors[0];
  const read = lockfile.parse(document?.toJS());
  const plain = (id: string) =>
    parseFloat(read.lockfileVersion) < 6
      ? id.replace(/^\/((?:@[^/]+\/)?[^/]+)\//, '$1@')
      : id.replace(/^\//, '');
  const idOf = (alias: string, to: string) => (/^\d+\.\d+\.\d/.test(to) ? `${alias}@${to}` : plain(to));

  const packages: Locked['packages'] = new Map();
  for (const [key, snapshot] of Object.entries(read.snapshots ?? read.packages)) {
    const { name, version: withPeers } = splitId(plain(key));
    const version = withPeers.replace(/[(_].*/, '');
    const { resolution, os, cpu } = read.packages[key] ?? read.packages[`${name}@${version}`] ?? {};
    if (semver.valid(version))
      packages.set(plain(key), {
        name,
        version,
        integrity: resolution?.integrity,
        dependencies: idsOf(allOf(snapshot), idOf),
        isForOnePlatform: Boolean(os ?? cpu),
      });
  }
  return {
    packages,
    idFor({ folder }, alias) {
      const to = allOf((read.importers ?? { '.': read })[folder || '.'])[alias];
      return to && idOf(alias, to);
    },
  };
}
