import { z } from 'zod';
import { Failure } from '../../core/failure.ts';

const config = z.object({
  registry: z.string(),
  relayed: z.boolean(),
  legacyPeerDeps: z.boolean().optional(),
  pythonIndex: z.string().optional(),
});

const readConfig = async () => config.parse(await (await fetch('config.json')).json());

/**
 * The user's setting, else what `config.json` says: the relay when served by us, else the address at build time.
 * npm's `legacy-peer-deps` comes with it, and holds for any registry.
 */
export async function registryAddress(override: string) {
  if (override) {
    // An address of the user's must work even where `config.json` cannot be read.
    const served = await readConfig().catch(() => undefined);
    return { url: override.replace(/\/?$/, '/'), relayed: false, legacyPeerDeps: served?.legacyPeerDeps };
  }
  const { registry, pythonIndex: _pythonIndex, ...rest } = await readConfig();
  return { url: new URL(registry, document.baseURI).href, ...rest };
}

/** The simple API of Python's package index: the user's setting, else what `config.json` says. */
export async function pythonIndexAddress(override = '') {
  const { pythonIndex, relayed } = override ? { pythonIndex: override, relayed: false } : await readConfig();
  if (!pythonIndex)
    throw new Failure(
      'REGISTRY_REFUSED',
      'This site names no Python package index. Give its config.json a "pythonIndex".',
    );
  return { url: new URL(pythonIndex.replace(/\/?$/, '/'), document.baseURI).href, relayed };
}
