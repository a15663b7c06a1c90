import type { Archive } from '../../packages/archive.ts';
import type { Harness } from '../../symbols/harness.ts';
import type { Route } from '../routes.ts';

export const WORKSPACE_FOLDER = '/workspace';

/** In the workspace, where the packages lie that a run borrows. From there they find the workspace's own. */
export const COMPANIONS_FOLDER = '__bundled__';

/** Parts that cost too much to give every run. A run that needs one is started again with it. */
export const EXTRAS = ['async-context', 'brotli', 'node'] as const;
export type Extra = (typeof EXTRAS)[number];

/** Our own code, by file name. */
export type Chunks = Record<string, string>;

/** Code that is downloaded when a run first needs it: the rarer built-ins, a bundler and test runners, and a DOM. */
export type Pack = 'node' | 'harness' | 'page';

/** The code that runs inside the sandbox. Only `boot` and the chunks that a run asks for are ever parsed. */
export interface GuestCode {
  /** A hash of the rest. */
  version: string;
  boot: string;
  chunks: Chunks;
  /** The names of the chunks in the `node` pack. */
  elsewhere: string[];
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
  routes: Route[];
  harness?: Harness;
  /** The page is shown and stays open. The port to its view comes with the job. */
  isLive?: boolean;
  extras: Extra[];
  chunks: Chunks;
  brotli?: ArrayBuffer;
}
