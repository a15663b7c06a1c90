import { initSync, parse } from 'cjs-module-lexer';
import { readText, type FileView } from '../file-view.ts';
import type { NodeResolver } from './resolve.ts';

/**
 * The names that `import { name }` can take from a CommonJS file. Node finds them by reading the source
 * with this same lexer, so anything assigned in another way is reachable only through the default import.
 * Gives `undefined` for a file that is not CommonJS.
 */
export function commonJsExports(
  path: string,
  view: FileView,
  resolver: NodeResolver,
  seen = new Set<string>(),
) {
  if (path.startsWith('node:') || !['commonjs', 'ambiguous'].includes(resolver.formatOf(path)))
    return undefined;
  const names = new Set<string>();
  if (seen.has(path)) return names;
  seen.add(path);

  let found;
  try {
    initSync();
    found = parse(readText(view, path) ?? '');
  } catch {
    return undefined;
  }
  for (const name of found.exports) names.add(name);
  for (const specifier of found.reexports) {
    try {
      const target = resolver.resolve(specifier, path, 'require');
      for (const name of commonJsExports(target, view, resolver, seen) ?? []) names.add(name);
    } catch {
      // Node too passes over a re-export that it cannot resolve.
    }
  }
  return names;
}
