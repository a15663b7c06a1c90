import { z } from 'zod';

const config = z.object({
  registry: z.string(),
  relayed: z.boolean(),
  legacyPeerDeps: z.boolean().optional(),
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
  const { registry, ...rest } = await readConfig();
  return { url: new URL(registry, document.baseURI).href, ...rest };
}
