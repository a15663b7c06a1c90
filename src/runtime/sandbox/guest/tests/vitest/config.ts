import { join } from 'pathe';
import { readText } from '../../../../../packages/file-view.ts';
import type { TestSetUp } from '../../../../../symbols/test-set-up.ts';
import { WORKSPACE_FOLDER } from '../../../job.ts';
import { files } from '../../disk.ts';
import { sourcePathOf } from '../workspace.ts';

const FAKED_BEFORE_3 = 'setTimeout clearTimeout setInterval clearInterval setImmediate clearImmediate Date';

/** Snapshots are compared with those that the workspace has. A new one passes, and is kept nowhere. */
const SNAPSHOTS = {
  getVersion: () => '1',
  getHeader: () => '',
  resolvePath: async (path: string) => sourcePathOf(path).replace(/[^/]+$/, '__snapshots__/$&.snap'),
  resolveRawPath: async (path: string, raw: string) => (raw.startsWith('/') ? raw : join(path, '..', raw)),
  readSnapshotFile: async (path: string) => readText(files, path) ?? null,
  prepareDirectory: async () => {},
  saveSnapshotFile: async () => {},
  removeSnapshotFile: async () => {},
};

/** What Vitest's main process would send to a worker: the defaults of that version, under the project's options. */
export function vitestConfig({ root, options, hasGlobals }: TestSetUp, major: number, setupFiles: string[]) {
  return {
    name: '',
    allowOnly: true,
    passWithNoTests: true,
    isolate: true,
    testTimeout: 5000,
    hookTimeout: 10_000,
    maxConcurrency: 5,
    clearMocks: major >= 5,
    taskTitleValueFormatTruncate: 40,
    tags: [],
    defines: {},
    env: {},
    expect: {},
    benchmark: {},
    experimental: { viteModuleRunner: true, importDurations: { limit: 0 } },
    sequence: { hooks: major >= 2 ? 'stack' : 'parallel', setupFiles: 'list', seed: 0 },
    ...options,
    root: join(WORKSPACE_FOLDER, root),
    globals: hasGlobals,
    setupFiles,
    fakeTimers: {
      loopLimit: 10_000,
      shouldClearNativeTimers: true,
      ...(major < 3 && { toFake: FAKED_BEFORE_3.split(' ') }),
      ...options.fakeTimers,
    },
    snapshotOptions: {
      updateSnapshot: 'new',
      snapshotFormat: options.snapshotFormat,
      snapshotEnvironment: SNAPSHOTS,
    },
  };
}

const FLAGS = ['DEV', 'PROD', 'SSR'];

/** `import.meta.env` is a view of `process.env` in Vitest, which is how `vi.stubEnv` changes both. */
export function metaEnv(isForPage: boolean) {
  const defaults = { TEST: 'true', VITEST: 'true', MODE: 'test', BASE_URL: '/', DEV: '1', PROD: '' };
  for (const [name, value] of Object.entries({ ...defaults, SSR: isForPage ? '' : '1' }))
    process.env[name] ??= value;
  const isFlag = (name: string | symbol) => FLAGS.includes(name as string);
  return new Proxy(process.env, {
    get: (env, name: string) => (isFlag(name) ? Boolean(env[name]) : env[name]),
    set: (env, name, value) => Reflect.set(env, name, isFlag(name) ? (value ? '1' : '') : value),
  });
}
