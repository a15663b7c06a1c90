import { aliasAt } from '../../packages/lockfile.ts';
import { isFromRegistry, npmLockfileEntries } from '../../packages/npm-lockfile.ts';
import { parseJsonc } from '../jsonc.ts';
import { idsOf, type Locked } from './locked.ts';

export function readNpm(text: string): Locked {
  const entries = npmLockfileEntries.parse(parseJsonc(text));
  const find = (from: string, alias: string): string | undefined => {
    const path = `${from && `${from}/`}node_modules/${alias}`;
    if (entries.has(path)) return path;
    return from ? find(from.slice(0, Math.max(0, from.lastIndexOf('/'))), alias) : undefined;
  };
  const packages: Locked['packages'] = new Map();
  for (const [path, entry] of entries) {
    if (!path.includes('node_modules/') || !isFromRegistry(entry)) continue;
    const { name = aliasAt(path), version = '', integrity, os, cpu, ...needs } = entry;
    const all = { ...needs.peerDependencies, ...needs.optionalDependencies, ...needs.dependencies };
    const dependencies = idsOf(all, (alias) => find(path, alias));
    packages.set(path, { name, version, integrity, dependencies, isForOnePlatform: Boolean(os ?? cpu) });
  }
  return { packages, idFor: ({ folder }, alias) => find(folder, alias) };
}
