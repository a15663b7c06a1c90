import { z } from 'zod';
import { splitAtVersion } from './spec.ts';

const ranges = z.record(z.string(), z.string()).optional();
const flag = z.boolean().optional().catch(undefined);
const fields = z.object({
  name: z.string().optional(),
  version: z.string().optional(),
  resolved: z.string().optional().catch(undefined),
  integrity: z.string().optional(),
  optionalDependencies: ranges,
  peerDependencies: ranges,
  os: z.unknown().optional(),
  cpu: z.unknown().optional(),
  link: flag,
  peer: flag,
  inBundle: flag,
});
const entry = fields.extend({ dependencies: ranges });
export type NpmEntry = z.infer<typeof entry>;

/** Version 1 nests what later versions list by path. */
const nested = fields.extend({
  requires: ranges,
  bundled: flag,
  get dependencies() {
    return z.record(z.string(), nested).optional();
  },
});

function flattened(
  dependencies: Record<string, z.infer<typeof nested>> = {},
  above = '',
): [string, NpmEntry][] {
  return Object.entries(dependencies).flatMap(
    ([alias, { requires, bundled, dependencies: inner, ...rest }]) => {
      const path = `${above}node_modules/${alias}`;
      const [name, version] = rest.version?.startsWith('npm:') ? splitAtVersion(rest.version.slice(4)) : [];
      const own = { ...rest, ...(name && { name, version }), inBundle: bundled, dependencies: requires };
      return [[path, own], ...flattened(inner, `${path}/`)];
    },
  );
}

/** A package-lock.json of any version, as its entries by path. */
export const npmLockfileEntries = z.union([
  z
    .object({ packages: z.record(z.string(), entry) })
    .transform(({ packages }) => new Map(Object.entries(packages))),
  z
    .object({ packages: z.never().optional(), dependencies: z.record(z.string(), nested).optional() })
    .transform(({ dependencies }) => new Map(flattened(dependencies))),
]);

/** Whether it is neither a link nor from Git, a file or an address. Version 1 writes those in place of the version. */
export const isFromRegistry = ({ version = '', resolved = '' }: NpmEntry) =>
  /^\d+\.\d+\.\d+/.test(version) && !/^(git|file:)/.test(resolved);
