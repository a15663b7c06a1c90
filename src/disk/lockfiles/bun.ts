import semver from 'semver';
import { z } from 'zod';
import { parseJsonc } from '../jsonc.ts';
import { idsOf, splitId, type Locked } from './locked.ts';

const ranges = z.record(z.string(), z.string()).optional();
const details = z.object({
  dependencies: ranges,
  optionalDependencies: ranges,
  peerDependencies: ranges,
  os: z.unknown().optional(),
  cpu: z.unknown().optional(),
});
/** A package of a registry is its id, its registry, its details and its integrity. Other kinds are shorter. */
const fromRegistry = z.tuple([z.string(), z.string(), details, z.string()]);
const lockfile = z.object({ packages: z.record(z.string(), z.array(z.unknown())).default({}) });

/** bun.lock, whose keys are the names on the way down to a package, such as `a/@scope/b`. */
export function readBun(text: string): Locked {
  const entries = lockfile.parse(parseJsonc(text)).packages;
  function find(from: string, alias: string) {
    const names = from.match(/(@[^/]+\/)?[^/]+/g) ?? [];
    return [...names.map((_name, at) => [...names.slice(0, names.length - at), alias].join('/')), alias].find(
      (key) => Object.hasOwn(entries, key),
    );
  }
  const packages: Locked['packages'] = new Map();
  for (const [key, entry] of Object.entries(entries)) {
    const [id, , needs, integrity] = fromRegistry.safeParse(entry).data ?? [];
    if (!id || !needs || !semver.valid(splitId(id).version)) continue;
    const all = { ...needs.peerDependencies, ...needs.optionalDependencies, ...needs.dependencies };
    packages.set(key, {
      ...splitId(id),
      integrity: integrity || undefined,
      dependencies: idsOf(all, (alias) => find(key, alias)),
      isForOnePlatform: Boolean(needs.os ?? needs.cpu),
    });
  }
  return { packages, idFor: ({ folder, name = '' }, alias) => find(folder && name, alias) };
}
