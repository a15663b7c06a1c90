import type { PlacedPackage } from '../packages/installer.ts';

/** All that the compiler needs to answer. Every request carries it, so the worker holds only caches. */
export interface Project {
  packages: PlacedPackage[];
  /** The packages that the user asked for, by their folder name. */
  direct: string[];
  /** Text by path, relative to the workspace. */
  files: Record<string, string>;
}

/** From 1. */
export interface Position {
  line: number;
  column: number;
}

export interface Range extends Position {
  endLine: number;
  endColumn: number;
}

/** TypeScript's `lib.*.d.ts` and Node's types, by absolute path. */
export type StandardLibrary = Record<string, string>;

export const LIB_FOLDER = '/lib';
export const NODE_TYPES_FOLDER = '/node_modules/@types/node';

export const isSourceFile = (path: string) => /\.([cm]?[jt]s|[jt]sx)$/.test(path);
