import { relative } from 'pathe';
import type { Harness } from '../../../../symbols/harness.ts';
import { WORKSPACE_FOLDER } from '../../job.ts';
import { host } from '../host.ts';
import { bundling } from '../modules/bundling.ts';
import { packageAt, sourceOf } from '../modules/resolve.ts';

type Compilers = typeof import('../compilers.ts');

/** Compiles components, and JSX that was left for a framework, with the installed framework's own compiler. */
export function createCompile({ jsxFor, compiledPaths }: Harness) {
  const ownScripts = new Set(Object.values(compiledPaths).map((path) => `${WORKSPACE_FOLDER}/${path}`));
  const compiled = new Map<string, string>();

  function compilerOf(path: string): keyof Compilers | undefined {
    if (path.endsWith('.vue')) return 'compileVue';
    if (/\.svelte(\.js)?$/.test(path)) return 'compileSvelte';
    const mayHaveJsx =
      jsxFor && (path.endsWith('.jsx') || ownScripts.has(path)) && /<\/|\/>/.test(sourceOf(path));
    return mayHaveJsx ? 'compileSolid' : undefined;
  }

  /** A compiler is a program for Node, and is loaded as one. */
  function withoutBundler<T>(work: () => T) {
    const { by } = bundling;
    bundling.by = undefined;
    try {
      return work();
    } finally {
      bundling.by = by;
    }
  }

  return (path: string) => {
    const name = !compiled.has(path) && compilerOf(path);
    if (name) {
      const { code, mappings } = withoutBundler(() =>
        host.load<Compilers>('compilers.js')[name](path, sourceOf(path)),
      );
      if (mappings && !packageAt(path))
        host.send({ type: 'compiled', path: relative(WORKSPACE_FOLDER, path), mappings });
      compiled.set(path, code);
    }
    return compiled.get(path);
  };
}
