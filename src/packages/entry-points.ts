import { isDeclarationFile, isJavaScriptFile } from './archive.ts';
import { exportsMap, targetsOf, type PackageJson } from './package-json.ts';

const NOT_AN_ENTRY = /(^|\/)(node_modules|tests?|__tests__|\.[^/]*)\/|\.(min|test|spec)\.[cm]?js$/;

/** Every specifier that imports something from a package, with `exports` wildcards expanded. Shallow ones first. */
export function entryPoints(name: string, manifest: PackageJson, files: string[]) {
  const subpaths = new Set<string>();
  if (manifest.exports) {
    for (const [subpath, value] of Object.entries(exportsMap(manifest.exports))) {
      const targets = targetsOf(value).map((target) => target.replace(/^\.\//, ''));
      if (!targets.length || subpath.endsWith('/') || subpath.endsWith('.json')) continue;
      if (!subpath.includes('*')) subpaths.add(subpath);
      else
        for (const match of targets.flatMap((target) => wildcardMatches(target, files)))
          subpaths.add(subpath.replace('*', () => match));
    }
  } else {
    if (manifest.main || manifest.types || files.includes('index.js') || files.includes('index.d.ts'))
      subpaths.add('.');
    for (const file of files)
      if (isJavaScriptFile(file) && !NOT_AN_ENTRY.test(file)) subpaths.add(`./${file}`);
  }
  const depth = (subpath: string) => subpath.split('/').length;
  return [...subpaths].sort((a, b) => depth(a) - depth(b)).map((subpath) => name + subpath.slice(1));
}

function wildcardMatches(target: string, files: string[]) {
  const [before = '', after] = target.split('*');
  if (after === undefined) return [];
  const isModule = (file: string) =>
    isJavaScriptFile(file) || (isDeclarationFile(after) && isDeclarationFile(file));
  return files
    .filter(
      (file) => file.startsWith(before) && file.endsWith(after) && isModule(file) && !NOT_AN_ENTRY.test(file),
    )
    .map((file) => file.slice(before.length, file.length - after.length));
}
