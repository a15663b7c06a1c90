import { clip } from '../core/text.ts';
import type { Contents } from './contents.ts';
import type { Manifest } from './manifest.ts';

interface Facts {
  manifest: Manifest;
  contents: Contents;
  /** The `@types` release that was taken for it. */
  types?: Manifest;
}

const majorOf = ({ version }: Manifest) => version.split('.')[0];

const present = (cautions: unknown[]) => cautions.filter(Boolean) as string[];

/** Reasons to doubt that a package is the one to use. */
export const flagsOn = (manifest: Manifest) =>
  present([
    /-security(\.\d+)?$/.test(manifest.version) &&
      'It is a placeholder that holds a removed or reserved name, not a real library.',
    manifest.hasInstallScript && 'It has an install script, which Touchstone never runs.',
    manifest.deprecated && `It is deprecated: ${clip(manifest.deprecated, 200)}`,
  ]);

/** What someone about to rely on a package should know. */
export function cautionsAbout({ manifest, contents, types }: Facts) {
  return present([
    ...flagsOn(manifest),
    contents.hasNativeAddon &&
      'It has a native addon, which cannot load in a browser: runs that need it stay unverified.',
    types &&
      majorOf(types) !== majorOf(manifest) &&
      `No @types release matches major version ${majorOf(manifest)}, so the types may not fit.`,
  ]);
}
