import { join } from 'pathe';
import type { FileView } from '../file-view.ts';
import { splitSpecifier } from '../names.ts';
import { createNodeResolver, packageFolderFrom, type Mode } from './resolve.ts';

/** What bundlers and frameworks commonly add to the conditions of `exports`. */
const BUNDLER_CONDITIONS = ['browser', 'module', 'svelte', 'solid', 'style', 'sass', 'development'];
const ENDINGS = ['', '.mjs', '.jsx', '.ts', '.tsx', '/index.mjs', '/index.jsx', '/index.ts'];

/** Where some bundler would find a package's module, imported from `root`. Node's own answer comes first. */
export function createBundlerResolver(view: FileView, root: string) {
  const node = createNodeResolver(view);
  const lenient = createNodeResolver(view, {
    conditionsFor: () => ['node', 'import', 'require', ...BUNDLER_CONDITIONS],
  });

  function attempt(resolver: typeof node, specifier: string, mode: Mode, from: string) {
    try {
      return resolver.resolve(specifier, `${from}/main.ts`, mode);
    } catch {
      return undefined;
    }
  }

  function withoutExports(specifier: string, from: string) {
    const { name, subpath } = splitSpecifier(specifier);
    const holder = packageFolderFrom(view, from, name);
    if (!holder || node.manifestIn(holder)?.exports) return undefined;
    const folder = join(holder, subpath);
    const base = join(folder, node.manifestIn(folder)?.bundled ?? '');
    return ENDINGS.map((ending) => base + ending).find((path) => view.kind(path) === 'file');
  }

  return (specifier: string, mode: Mode = 'import', from = root) =>
    attempt(node, specifier, mode, from) ??
    attempt(lenient, specifier, 'require', from) ??
    withoutExports(specifier, from);
}
