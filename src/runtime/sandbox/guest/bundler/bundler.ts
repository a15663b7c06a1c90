import { relative } from 'pathe';
import type { Harness } from '../../../../symbols/harness.ts';
import { WORKSPACE_FOLDER } from '../../job.ts';
import type { Bundler } from '../modules/bundling.ts';
import { packageAt, resolver } from '../modules/resolve.ts';
import { assetAt } from './assets.ts';
import { createCompile } from './compile.ts';
import { createResolve, EMPTY_MODULE } from './resolve.ts';

/** A list of files with effects is taken at its word only where none of its patterns could be a script like this one. */
function isPure(path: string) {
  const owner = packageAt(path);
  const folder = `${WORKSPACE_FOLDER}/${owner?.path}`;
  const { sideEffects } = (owner && resolver.manifestIn(folder)) ?? {};
  if (!Array.isArray(sideEffects)) return sideEffects === false;
  return sideEffects.every(
    (pattern) =>
      /\.(s?css|less)$|\*\/?style/.test(String(pattern)) && !relative(folder, path).includes('style'),
  );
}

/** Does for the module loader what Vite does in development. */
export function createBundler(harness: Harness, mode: 'development' | 'test'): Bundler {
  process.env.NODE_ENV ??= mode;
  // Vue's build for bundlers warns unless these are defined.
  for (const [flag, value] of Object.entries({
    OPTIONS_API: true,
    PROD_DEVTOOLS: false,
    PROD_HYDRATION_MISMATCH_DETAILS: false,
  }))
    Object.defineProperty(globalThis, `__VUE_${flag}__`, { value, writable: true });
  return {
    env: { MODE: mode, DEV: true, PROD: false, SSR: false, BASE_URL: '/', ...process.env },
    resolve: createResolve(harness),
    compile: createCompile(harness),
    valueOf: (path) => (path === EMPTY_MODULE ? { load: () => ({}) } : assetAt(path)),
    isPure,
  };
}
