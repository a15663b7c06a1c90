import { z } from 'zod';

const config = z.object({ registry: z.string(), relayed: z.boolean() });

/** The user's setting, else what `config.json` says: the relay when served by us, else the address at build time. */
export async function registryAddress(override: string) {
  if (override) return { url: override.replace(/\/?$/, '/'), relayed: false };
  const { registry, relayed } = config.parse(await (await fetch('config.json')).json());
  return { url: new URL(registry, document.baseURI).href, relayed };
}
