import type { Caller } from '../core/thread-pool.ts';
import type { Packages } from '../packages/service.ts';
import type { PythonFolder } from '../python/project.ts';
import type { PythonServices } from '../python/services.ts';
import type { Runtimes } from '../runtime/choose.ts';
import type { Meaning } from '../symbols/search/meaning.ts';
import type { Compiler } from '../verify/compiler.ts';
import type { DriftFinder } from '../verify/drift.ts';
import type { Folder } from './folder.ts';

export interface ModelToLoad {
  /** A GGUF file, or its address. */
  source: string | Blob;
  contextTokens: number;
  onProgress(loaded: number, total: number): void;
  signal?: AbortSignal;
}

/** What all the workspaces of a page share. None of it holds a workspace's state. */
export interface Services extends Runtimes {
  packages: Packages;
  compiler: Compiler;
  findDrift: DriftFinder;
  python: PythonServices;
  /** In a tab: the compilers as one caller gets them, taking turns with the others and stopping when it is cancelled. */
  onBehalfOf?(caller: Caller): Pick<Services, 'compiler' | 'python'>;
  /** In the playground, its own start waits for this, so that a program that calls the tools goes first. */
  rested?: Promise<unknown>;
  /** The embedding model. Without it, a search in plain words goes by the words alone. */
  meaning?: Meaning;
  /** On Node, the project that the workspace is on. */
  folder?: Folder;
  /** That project as Python sees it from one of its files, or from its top for an empty path, if it has Python. */
  pythonFolder?(path: string): Promise<PythonFolder | undefined>;
  /** The files of that project which a run of the one at `path` may import, by their paths. */
  pythonImports?(path: string, text: string): Promise<Record<string, string>>;
  fetch: typeof fetch;
  /** `undefined` where the browser gives no way to tell. */
  isAnswering(address: string): Promise<boolean | undefined>;
  /** Gives a `fetch` that answers as an OpenAI-compatible server does. */
  loadModel(model: ModelToLoad): Promise<typeof fetch>;
  now: () => number;
}
