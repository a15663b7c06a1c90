import { dirname, extname } from 'pathe';
import { commonJsExports } from '../../../../packages/node/commonjs-exports.ts';
import { DEFAULT_LOCAL, type Origin, type Transformed } from '../../transforms/transform.ts';
import { importBuiltin, namesOfBuiltin } from '../builtins.ts';
import { files } from '../disk.ts';
import { nodeError } from '../errors.ts';
import { native } from '../native.ts';
import { bundling } from './bundling.ts';
import { isEsModule, Module } from './commonjs.ts';
import { dynamicImportIn } from './es-loader.ts';
import { fileUrl, resolve, resolver } from './resolve.ts';
import { transformedAt } from './transformed.ts';

/** One exported variable, and the importers' copies of it. */
export class Binding {
  readonly #setters: ((value: unknown) => void)[] = [];
  #state?: { value: unknown };

  set(value: unknown) {
    if (this.#state && Object.is(this.#state.value, value)) return;
    this.#state = { value };
    for (const set of this.#setters) set(value);
  }

  follow(set: (value: unknown) => void) {
    this.#setters.push(set);
    if (this.#state) set(this.#state.value);
  }
}

/** Any module, as an `import` sees it. */
export interface ModuleRecord extends Pick<Transformed, 'isAsync' | 'requests' | 'stars'> {
  path: string;
  isCommonJs?: boolean;
  /** Only the modules behind it whose names are asked for are loaded, as a bundler would have it. */
  isLazy?: boolean;
  /** Given where any name may be imported, because nothing is known of its exports until it has run. */
  open?: { bindingOf(name: string): Binding; has(name: string): boolean; names(): Iterable<string> };
  /** Its own exports by name. */
  bindings: Map<string, Binding>;
  reexports: Map<string, Origin>;
  imports: (Transformed['imports'][number] & { set(value: unknown): void })[];
  run(): unknown;
}

/** A module whose exports are read off one value. */
function wrapValue(path: string, names: Iterable<string>, load: () => unknown): ModuleRecord {
  const bindings = new Map([...names, 'default'].map((name) => [name, new Binding()]));
  function run() {
    const value = load();
    for (const [name, binding] of bindings) {
      try {
        const whole = name === 'default' || name === 'module.exports';
        binding.set(whole ? value : (value as Record<string, unknown>)[name]);
      } catch {
        // Node also ignores a getter that throws.
      }
    }
  }
  return { path, bindings, run, isAsync: false, requests: [], imports: [], reexports: new Map(), stars: [] };
}

/** CommonJS, an asset or a mock, as a bundler offers it to an `import`. */
function wrapOpenly(path: string, load: () => unknown, isAsync = false): ModuleRecord {
  const bindings = new Map<string, Binding>();
  let loaded: { value: Record<string, unknown> } | undefined;

  function read(name: string): unknown {
    const { value } = loaded!;
    if (name === 'module.exports') return value;
    if (name === 'default') return value?.__esModule && 'default' in value ? value.default : value;
    if (name !== '*') return value?.[name];
    const namespace = Object.create(null, { [Symbol.toStringTag]: { value: 'Module' } }) as object;
    for (const key of new Set([...Object.keys(Object(value)), 'default']))
      Object.defineProperty(namespace, key, {
        get: () => read(key),
        set: (next: unknown) => Reflect.set(value, key, next),
        enumerable: true,
        configurable: true,
      });
    return namespace;
  }
  function bindingOf(name: string) {
    if (!bindings.has(name)) {
      bindings.set(name, new Binding());
      if (loaded) bindings.get(name)!.set(read(name));
    }
    return bindings.get(name)!;
  }
  function publish(value: unknown) {
    loaded = { value: value as Record<string, unknown> };
    for (const [name, binding] of bindings) binding.set(read(name));
  }
  return {
    ...wrapValue(path, [], load),
    bindings: new Map(),
    isAsync,
    run: () => (isAsync ? Promise.resolve(load()).then(publish) : publish(load())),
    open: {
      bindingOf,
      has: (name) => !loaded || name in Object(loaded.value) || read(name) !== undefined,
      names: () => commonJsExports(path, files, resolver) ?? [],
    },
  };
}

function metaFor(path: string, main: boolean) {
  return Object.assign(Object.create(null) as object, {
    dirname: dirname(path),
    filename: path,
    main,
    resolve(specifier: string) {
      if (/^(\.\.?\/|\/|file:)/.test(specifier)) return new URL(specifier, fileUrl(path)).href;
      const found = resolve(specifier, path, 'import');
      return found.startsWith('node:') ? found : fileUrl(found);
    },
    url: fileUrl(path),
    ...(bundling.by && { env: bundling.by.env }),
  });
}

function esModule(path: string, main: boolean): ModuleRecord {
  const { code, exports, reexports, hoisted, imports, isBarrel, ...rest } = transformedAt(
    path,
    bundling.by?.compile(path),
  );
  const locals = new Map(exports.map(([, local]) => [local, new Binding()]));
  let getters!: Map<string, () => unknown>;
  let setters!: ((value: unknown) => void)[];
  let meta: object | undefined;

  function changed<T>(result: T, ...names: string[]) {
    for (const name of names) {
      try {
        locals.get(name)!.set(getters.get(name)!());
      } catch {
        // An inner variable of the same name changed before the exported one was declared.
      }
    }
    return result;
  }
  const hooks = {
    changed,
    link: (...[own, copies]: [[string, () => unknown][], typeof setters]) =>
      void ([getters, setters] = [new Map(own), copies]),
    get meta() {
      return (meta ??= metaFor(path, main));
    },
  };
  const body = native.evaluate(`${code}\n//# sourceURL=${fileUrl(path)}`)(hooks, dynamicImportIn(path)) as
    Generator | AsyncGenerator;
  void body.next();
  if (hoisted.includes(DEFAULT_LOCAL))
    Object.defineProperty(getters.get(DEFAULT_LOCAL)!(), 'name', { value: 'default' });
  changed(0, ...hoisted);

  const publish = () => changed(undefined, ...locals.keys());
  return {
    ...rest,
    path,
    isLazy: isBarrel && bundling.by?.isPure(path),
    bindings: new Map(exports.map(([name, local]) => [name, locals.get(local)!])),
    reexports: new Map(reexports),
    imports: imports.map((entry, at) => ({ ...entry, set: setters[at]! })),
    run() {
      const step = body.next();
      return step instanceof Promise ? step.then(publish) : publish();
    },
  };
}

export function createRecord(path: string, main = false): ModuleRecord {
  if (path.startsWith('node:')) {
    const name = path.slice('node:'.length);
    return wrapValue(path, namesOfBuiltin(name), () => importBuiltin(name));
  }
  if (bundling.by) {
    const value = bundling.by.valueOf(path);
    if (value?.isAsync) return wrapOpenly(path, value.load, true);
    if (!value && !path.endsWith('.json') && isEsModule(path)) return esModule(path, main);
    return wrapOpenly(path, () => Module._load(path, undefined, main));
  }
  const format = resolver.formatOf(path);
  if (format === 'json') return wrapValue(path, [], () => Module._load(path));
  if (format === 'unknown' || format === 'addon')
    throw nodeError(
      'ERR_UNKNOWN_FILE_EXTENSION',
      `Unknown file extension "${extname(path)}" for ${path}`,
      TypeError,
    );
  if (isEsModule(path)) return esModule(path, main);
  const names = [...(commonJsExports(path, files, resolver) ?? []), 'module.exports'];
  return { ...wrapValue(path, names, () => Module._load(path, undefined, main)), isCommonJs: true };
}
