const MB = 1024 * 1024;

/** Input past these is refused; output is cut, and the cache evicts. docs/tools.md lists most of them. */
export const LIMITS = {
  tarballBytes: 100 * MB,
  unpackedBytes: 400 * MB,
  largeBytes: 100 * MB,
  filesInPackage: 100_000,
  packagesInTree: 2_000,
  resolverTries: 5_000,
  fileChars: 1_000_000,
  workspaceFiles: 200,
  checkedFiles: 20_000,
  importedFiles: 1_000,
  pastedParts: 50,
  outputChars: 100_000,
  timeoutMs: 120_000,
  loadingMs: 60_000,
  samples: 100_000,
  sampleChars: 50_000_000,
  sampleDepth: 200,
  privateTarballBytes: 20 * MB,
  cacheBytes: 1000 * MB,
  sessionBytes: 100 * MB,
  linkChars: 200_000,
  linkBytes: 5 * MB,
  routes: 1_000,
  requests: 1_000,
  tests: 5_000,
  pageNodes: 20_000,
  pageChars: 5_000_000,
  waitingRuns: 32,
  findings: 5_000,
  answerChars: 4_000,
};

export const DEFAULT_TIMEOUT_MS = 10_000;

/** The Node whose behaviour is the truth: `engines` are matched to it and the sandbox reports it. */
export const NODE_VERSION = '24.16.0';

export const megabytes = (bytes: number) => `${Math.round(bytes / MB)} MB`;

export const DAY_MS = 86_400_000;
