import type { PlacedPackage } from '../packages/installer.ts';

export const TARGET_CHOICES = ['auto', 'node', 'bundler', 'browser'] as const;
export type TargetChoice = (typeof TARGET_CHOICES)[number];
export type TargetName = Exclude<TargetChoice, 'auto'>;

/** All that the compiler needs to answer. Every request carries it, so the worker holds only caches. */
export interface Project {
  packages: PlacedPackage[];
  /** The packages that the user asked for, by their folder name. */
  direct: string[];
  /** Text by path, relative to the workspace. */
  files: Record<string, string>;
  target?: TargetChoice;
  /** Whether the code may use names and files that it does not show. */
  fragment?: boolean;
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

export const isScriptFile = (path: string) => /\.([cm]?[jt]s|[jt]sx)$/.test(path);
export const isComponentFile = (path: string) => /\.(vue|svelte)$/.test(path);
export const isSourceFile = (path: string) => isScriptFile(path) || isComponentFile(path);
