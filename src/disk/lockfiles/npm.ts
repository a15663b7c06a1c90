import semver from 'semver';
import { z } from 'zod';
import { aliasAt } from '../../packages/lockfile.ts';
import { parseJsonc } from '../jsonc.ts';
import { idsOf, splitId, type Locked } from './locked.ts';

const ranges = z.record(z.string(), z.string()).optional();
const fields = z.object({
  name: z.string().optional(),
  version: z.string().optional(),
  resolved: z.string().optional().catch(undefined),
  integrity: z.string().optional(),
  optionalDependencies: ranges,
  peerDependencies: ranges,
  os: z.unknown().optional(),
  cpu: z.unknown().optional(),
});
const entry = fields.extend({ dependencies: ranges });

/** Version 1 nests what later versions list by path. */
const nested = fields.extend({
  requires: ranges,
  get dependencies() {
    return z.record(z.string(), nested).optional();
  },
});

function flattened(
  dependencies: Record<string, z.infer<typeof nested>> = {},
  above = '',
): [string, z.infer<typeof entry>][] {
  return Object.entries(dependencies).flatMap(([alias, { requires, dependencies: inner, ...rest }]) => {
    const path = `${above}node_modules/${alias}`;
    const aliased = rest.version?.startsWith('npm:') && splitId(rest.version.slice(4));
    return [[path, { ...rest, ...aliased, dependencies: requires }], ...flattened(inner, `${path}/`)];
  });
}

const lockfile = z.union([
  z.object({ packages: z.record(z.string(), entry) }).transform(({ packages }) => Object.entries(packages)),
  z
    .object({ dependencies: z.record(z.string(), nested).optional() })
    .transform(({ dependencies }) => flattened(dependencies)),
]);

export function readNpm(text: string): Locked {
  const entries = new Map(lockfile.parse(parseJsonc(text)));
  const find = (from: string, alias: string): string | undefined => {
    const path = `${from && `${from}/`}node_modules/${alias}`;
    if (entries.has(path)) return path;
    return from ? find(from.slice(0, Math.max(0, from.lastIndexOf('/'))), alias) : undefined;
  };
  const packages: Locked['packages'] = new Map();
  for (const [
    path,
    { name = aliasAt(path), version = '', resolved = '', integrity, os, cpu, ...needs },
  ] of entries) {
    if (!path.includes('node_modules/') || !semver.valid(version) || /^(git|file:)/.test(resolved)) continue;
    const all = { ...needs.peerDependencies, ...needs.optionalDependencies, ...needs.dependencies };
    const dependencies = idsOf(all, (alias) => find(path, alias));
    packages.set(path, { name, version, integrity, dependencies, isForOnePlatform: Boolean(os ?? cpu) });
  }
  return { packages, idFor: ({ folder }, alias) => find(folder, alias) };
}
