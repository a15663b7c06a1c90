import type { Mode } from '../../../../packages/node/resolve.ts';

/** What a bundler or a test runner does differently from Node's loader. */
export interface Bundler {
  /** As `import.meta.env`. */
  env: object;
  /** A file, a built-in, or any id for which `valueOf` has an answer. */
  resolve(specifier: string, parent: string, mode: Mode): string;
  /** The ES module that a file such as a component compiles to. */
  compile(path: string): string | undefined;
  /** For a module that is no script, such as a style sheet or a mock: what `require` would give. */
  valueOf(path: string): { load(): unknown; isAsync?: boolean } | undefined;
  /** Whether the package says that loading this file does nothing but define its exports. */
  isPure(path: string): boolean;
}

/** Empty for a program that runs as Node would run it. */
export const bundling: { by?: Bundler } = {};
