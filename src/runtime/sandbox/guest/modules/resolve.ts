import { withoutHashbang } from '../../../../core/text.ts';
import { readText } from '../../../../packages/file-view.ts';
import { splitSpecifier } from '../../../../packages/names.ts';
import { createNodeResolver, type Mode } from '../../../../packages/node/resolve.ts';
import { WORKSPACE_FOLDER } from '../../job.ts';
import { files } from '../disk.ts';
import { noteGap, suspectGap, unsupported } from '../gaps.ts';
import { host } from '../host.ts';
import { bundling } from './bundling.ts';

export const resolver = createNodeResolver(files);

export const sourceOf = (path: string) => withoutHashbang(readText(files, path) ?? '');

export const fileUrl = (path: string) => new URL(`file://${path.replace(/[%?#]/g, encodeURIComponent)}`).href;

export const packageAt = (path: string) =>
  host.job.packages.findLast((placed) => path.startsWith(`${WORKSPACE_FOLDER}/${placed.path}/`));

const addonOf = (name = 'the workspace') => `native addon (${name})`;

export const addonError = (path: string) => {
  const owner = packageAt(path);
  if (!owner?.optional) return unsupported(addonOf(owner?.name));
  suspectGap(addonOf(owner.name));
  return Object.assign(new Error(`Cannot load the native addon ${path}`), { code: 'ERR_DLOPEN_FAILED' });
};

/** Node's resolution, which also notices a package looking for native code that no browser can load. */
export function resolve(specifier: string, parent: string, mode: Mode) {
  try {
    const path = (bundling.by ?? resolver).resolve(specifier, parent, mode);
    if (!/^\.|^node:/.test(specifier) && packageAt(path)?.hasNativeAddon)
      suspectGap(addonOf(packageAt(path)!.name));
    return path;
  } catch (error) {
    const { name } = splitSpecifier(specifier);
    const owner = packageAt(specifier);
    if (host.job.skipped.includes(name)) suspectGap(addonOf(name));
    else if (specifier.endsWith('.node') && owner?.hasNativeAddon && !owner.optional)
      noteGap(addonOf(owner.name));
    throw error;
  }
}
