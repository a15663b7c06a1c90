import { RELEASES } from './releases.js';
import { SETTING_RELEASES } from './setting-releases.js';

export const ALL_RELEASES = [...RELEASES, ...SETTING_RELEASES];

/** The files of a made-up package, as a package manager would put them in `folder`. */
export function unpacked(id, folder) {
  const { files, ...manifest } = ALL_RELEASES.find(({ name, version }) => `${name}@${version}` === id);
  const all = { ...files, 'package.json': JSON.stringify(manifest) };
  const at = folder ?? `node_modules/${manifest.name}`;
  return Object.fromEntries(Object.entries(all).map(([path, text]) => [`${at}/${path}`, text]));
}
