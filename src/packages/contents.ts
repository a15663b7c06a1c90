import { normalize } from 'pathe';
import { isDeclarationFile, isJavaScriptFile } from './archive.ts';
import { exportsMap, readPackageJson, targetsOf } from './package-json.ts';

/** What only a package's files can tell. */
export interface Contents {
  hasTypes: boolean;
  hasNativeAddon: boolean;
}

export function inspectContents(files: Map<string, Uint8Array>): Contents {
  const paths = [...files.keys()];
  return {
    hasTypes: shipsTypes(files, paths),
    hasNativeAddon: paths.some((path) => path.endsWith('.node') || path === 'binding.gyp'),
  };
}

/** A stray declaration file does not count: the entry point itself must have one. */
function shipsTypes(files: Map<string, Uint8Array>, paths: string[]) {
  const { types, main, exports } = readPackageJson(files.get('package.json')) ?? {};
  const root = exports ? targetsOf(exportsMap(exports)['.']) : [main || 'index.js'];
  const hasEntry = exports ? root.length > 0 : Boolean(main) || files.has('index.js');
  if (!hasEntry) return paths.some(isDeclarationFile);

  const declared = (target: string) => {
    const path = normalize(target);
    const beside = isJavaScriptFile(path) ? path.replace(/\.([cm]?)js$/, '.d.$1ts') : `${path}.d.ts`;
    return [/\.[cm]?ts$/.test(path) ? path : beside, normalize(`${path}/index.d.ts`)].some((file) =>
      files.has(file),
    );
  };
  return [...root, ...(types ? [types] : []), ...(exports ? [] : ['index'])].some(declared);
}
