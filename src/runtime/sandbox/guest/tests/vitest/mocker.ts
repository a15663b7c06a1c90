import { fileURLToPath } from 'node:url';
import { TEST_HOOKS } from '../../../../../symbols/tests/hooks.ts';
import { bundling } from '../../modules/bundling.ts';
import { importPath } from '../../modules/esm.ts';
import { registry, type Loaded } from '../../modules/graph.ts';
import { hide } from '../../plumbing.ts';
import { attempt, isOwnFile, manualMockOf, nameOfAbsent } from '../workspace.ts';
import { emptyRecord, mockRecord } from './mock-record.ts';

type Exports = Record<string, unknown>;
export type MockObject = (value: object, type: 'automock' | 'autospy') => Exports;

interface Mock {
  /** What the loader knows it by. */
  id: string;
  /** While it is being made, whoever imports the module gets the real one. */
  isLoading?: boolean;
  record(): Loaded;
}

function registered({ id, record }: Mock) {
  if (!registry.has(id)) registry.set(id, record());
  return id;
}

function waitsFor(module: Loaded, id: string, seen = new Set<Loaded>()): boolean {
  if (seen.has(module)) return false;
  seen.add(module);
  return [...module.dependencies.values()].some((next) => next.path === id || waitsFor(next, id, seen));
}

/** The real module may import one that is waiting for the mock. That is a cycle, so neither waits for the other. */
async function importBehind(mock: Mock | undefined, path: string) {
  // A factory is called while its importers are being started, and they are marked as waiting only after that.
  await undefined;
  const waiting = [...registry.values()].filter(
    (module) => mock?.isLoading && module.pending && waitsFor(module, mock.id),
  );
  const promises = waiting.map(({ pending }) => pending);
  for (const module of waiting) module.pending = undefined;
  try {
    return await importPath(path);
  } finally {
    waiting.forEach((module, at) => (module.pending = promises[at]));
  }
}

let links = 0;

/** One import of a file whose mocks were hoisted. It is a module of its own, so that it is linked only now. */
function link({ filename }: ImportMeta, specifier: string, setters: [string, (value: unknown) => void][]) {
  const path = `${filename}?import=${++links}`;
  registry.set(path, {
    ...emptyRecord(path),
    requests: [{ specifier, isBare: !setters.length }],
    imports: setters.map(([name, set]) => ({ specifier, name, local: name, set })),
  });
  return importPath(path);
}

/** The object that `vi` hands its calls about modules to. As in Vitest, `require` and packages see no mocks. */
export function createMocker(entry: string, root: string, mockObject: MockObject) {
  const { resolve } = bundling.by!;
  const byPath = new Map<string, Mock>();
  let count = 0;
  const pathOf = (importer: string) =>
    importer.startsWith('file:') ? fileURLToPath(importer) : importer || entry;
  const find = (specifier: string, importer: string) => resolve(specifier, pathOf(importer), 'import');
  const keyOf = (specifier: string, importer: string) =>
    attempt(() => find(specifier, importer)) ?? nameOfAbsent(specifier, pathOf(importer));

  bundling.by!.resolve = (specifier, parent, mode) => {
    const mock =
      byPath.size && mode === 'import' && isOwnFile(parent) && byPath.get(keyOf(specifier, parent));
    return mock && !mock.isLoading ? registered(mock) : resolve(specifier, parent, mode);
  };
  hide(globalThis, TEST_HOOKS, { link });

  const importActual = async (specifier: string, importer: string) =>
    importBehind(byPath.get(keyOf(specifier, importer)), find(specifier, importer));

  async function withoutFactory(specifier: string, importer: string, isSpy = false) {
    const key = keyOf(specifier, importer);
    const manual = !isSpy && manualMockOf(resolve, specifier, key, root);
    if (manual) return importBehind(byPath.get(key), manual);
    return mockObject(await importActual(specifier, importer), isSpy ? 'autospy' : 'automock');
  }

  function queueMock(specifier: string, importer: string, factory?: (() => unknown) | { spy?: boolean }) {
    const key = keyOf(specifier, importer);
    const id = `/mock:${++count}`;
    const mock: Mock = { id, record: () => mockRecord(id, key, specifier, load) };
    async function load() {
      mock.isLoading = true;
      try {
        return await (typeof factory === 'function'
          ? factory()
          : withoutFactory(specifier, importer, factory?.spy));
      } finally {
        mock.isLoading = false;
      }
    }
    byPath.set(key, mock);
  }

  return {
    queueMock,
    queueUnmock: (specifier: string, importer: string) => void byPath.delete(keyOf(specifier, importer)),
    importActual,
    async importMock(specifier: string, importer: string) {
      const mock = byPath.get(keyOf(specifier, importer));
      return mock ? importPath(registered(mock)) : withoutFactory(specifier, importer);
    },
    mockObject: (value: object, _into: unknown, type: Parameters<MockObject>[1] = 'automock') =>
      mockObject(value, type),
    getMockContext: () => ({ callstack: null }),
  };
}

/** The project's own modules are evaluated again when they are next imported. Packages and mocks are not. */
export function resetModules() {
  for (const path of registry.keys()) if (isOwnFile(path)) registry.delete(path);
}
