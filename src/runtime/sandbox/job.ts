import type { Archive } from '../../packages/archive.ts';

export const WORKSPACE_FOLDER = '/workspace';

/** Parts that cost too much to give every run. A run that needs one is started again with it. */
export const EXTRAS = ['async-context', 'brotli'] as const;
export type Extra = (typeof EXTRAS)[number];

/** The code that runs inside the sandbox. Only `boot` and the chunks that a run asks for are ever parsed. */
export interface GuestCode {
  /** A hash of the rest. */
  version: string;
  boot: string;
  chunks: Record<string, string>;
}

export interface Job {
  entry: string;
  files: Record<string, string>;
  packages: {
    path: string;
    name: string;
    archive: Archive;
    transforms?: Archive;
    hasNativeAddon: boolean;
    optional: boolean;
  }[];
  /** Binaries for one platform: in the lockfile, but never fetched. */
  skipped: string[];
  deniedBuiltins: string[];
  env: Record<string, string>;
  extras: Extra[];
  brotli?: ArrayBuffer;
}
