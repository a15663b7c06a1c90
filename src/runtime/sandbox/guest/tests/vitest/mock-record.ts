import { isEsModule } from '../../modules/commonjs.ts';
import type { Loaded } from '../../modules/graph.ts';
import { Binding } from '../../modules/records.ts';
import { transformedAt } from '../../modules/transformed.ts';
import { attempt } from '../workspace.ts';

// Modules that have no file, as the loader's graph holds them.

export const emptyRecord = (path: string): Loaded => ({
  ...{ path, isAsync: false, requests: [], imports: [], stars: [], run() {} },
  dependencies: new Map(),
  bindings: new Map(),
  reexports: new Map(),
});

/** What an `export *` of the mock is taken to pass on. It must be known before the factory has run. */
function namesExportedBy(path: string) {
  const { exports = [], reexports = [] } =
    attempt(() => (isEsModule(path) ? transformedAt(path) : undefined)) ?? {};
  return [...exports, ...reexports].map(([name]) => name);
}

/** Asked of any object by promises and printers. */
const isProbe = (name: string | symbol) =>
  typeof name === 'symbol' || /^(then|__esModule|toJSON)$/.test(name);

/** The mock of the module at `path`. As in Vitest, importing a name that it lacks is harmless, and using it throws. */
export function mockRecord(
  id: string,
  path: string,
  specifier: string,
  load: () => Promise<unknown>,
): Loaded {
  const bindings = new Map<string, Binding>();
  let namespace: Record<string, unknown> | undefined;

  function refuse(name: string): never {
    throw new Error(`[vitest] No "${name}" export is defined on the "${specifier}" mock.`);
  }
  function valueOf(name: string) {
    if (name === '*') return namespace;
    const trap = () => refuse(name);
    return name in namespace!
      ? namespace![name]
      : new Proxy(function () {}, { get: trap, apply: trap, construct: trap });
  }
  function bindingOf(name: string) {
    if (!bindings.has(name)) {
      bindings.set(name, new Binding());
      if (namespace) bindings.get(name)!.set(valueOf(name));
    }
    return bindings.get(name)!;
  }
  async function run() {
    const exports = await load();
    if (typeof exports !== 'object' || !exports || Array.isArray(exports))
      throw new TypeError(`[vitest] The factory of vi.mock("${specifier}") does not return an object.`);
    namespace = new Proxy(exports as Record<string, unknown>, {
      get: (target, name) =>
        name in target || isProbe(name) ? Reflect.get(target, name) : refuse(name as string),
      // A spy that is put on the namespace reaches those who imported the name.
      defineProperty(target, name, descriptor) {
        const isDefined = Reflect.defineProperty(target, name, descriptor);
        bindings.get(name as string)?.set(Reflect.get(target, name));
        return isDefined;
      },
    });
    for (const [name, binding] of bindings) binding.set(valueOf(name));
  }
  return {
    ...emptyRecord(id),
    isAsync: true,
    run,
    open: { bindingOf, has: () => true, names: () => namesExportedBy(path) },
  };
}
