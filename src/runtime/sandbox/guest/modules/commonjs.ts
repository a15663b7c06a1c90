import { dirname, extname } from 'pathe';
import { BUILTIN_MODULES, isBuiltin } from '../../../../packages/node/builtin-names.ts';
import { foldersAbove } from '../../../../packages/node/resolve.ts';
import { transformCommonJs } from '../../transforms/transform.ts';
import { importBuiltin } from '../builtins.ts';
import { invalidType, invalidValue } from '../errors.ts';
import { tracksAwait } from '../host.ts';
import { native } from '../native.ts';
import type { AnyFunction } from '../plumbing.ts';
import { bundling } from './bundling.ts';
import { dynamicImportIn, esLoader } from './es-loader.ts';
import { whileLoading } from './loading-time.ts';
import { addonError, resolve, resolver, sourceOf } from './resolve.ts';
import { withinStack } from './transformed.ts';

const PARAMETERS = 'exports,require,module,__filename,__dirname';
const compiledAhead = new Map<string, AnyFunction>();

function compile(source: string, path: string): AnyFunction {
  const wrap = (code: string) =>
    native.evaluate(`(function(${PARAMETERS},__import){${code}\n})\n//# sourceURL=${encodeURI(path)}`);
  // Parsing is slow, so it is left to the engine wherever nothing needs rewriting.
  const mayImport = /^(?![ \t]*(\*|\/[/*])).*(?<![\w$.'"`])import\s*\(/m;
  const rewrite =
    (source.includes('import') && mayImport.test(source)) || (tracksAwait() && source.includes('await'));
  return wrap(rewrite ? withinStack(() => transformCommonJs(source, tracksAwait())) : source);
}

/** Node takes a `.js` file outside any `"type"` for an ES module when it does not compile as CommonJS. */
export function isEsModule(path: string) {
  if (bundling.by?.compile(path) !== undefined) return true;
  // A bundler goes by what a file says, whatever its package claims.
  const format = bundling.by && path.endsWith('.js') ? 'ambiguous' : resolver.formatOf(path);
  if (format !== 'ambiguous' || compiledAhead.has(path)) return format === 'module';
  const source = sourceOf(path);
  if (!/\b(import|export|await)\b/.test(source)) return false;
  try {
    compiledAhead.set(path, compile(source, path));
    return false;
  } catch {
    return true;
  }
}

export class Module {
  static Module = Module;
  static builtinModules = BUILTIN_MODULES;
  static globalPaths = [];
  static isBuiltin = isBuiltin;
  static _cache: Record<string, Module> = Object.create(null);
  static main?: Module;

  static _extensions: Record<string, (module: Module, path: string) => void> = {
    '.js'(module, path) {
      if (isEsModule(path)) module.exports = esLoader.requireModule(path);
      else module._compile(undefined, path);
    },
    '.json'(module, path) {
      module.exports = JSON.parse(sourceOf(path));
    },
    '.node'(_module, path) {
      throw addonError(path);
    },
  };

  static _nodeModulePaths = (folder: string) =>
    [...foldersAbove(`${folder}/.js`)].map((above) => `${above.replace(/\/$/, '')}/node_modules`);

  static _resolveFilename(
    specifier: string,
    parent?: Partial<Module>,
    _isMain?: boolean,
    options?: { paths?: string[] },
  ) {
    if (typeof specifier !== 'string') throw invalidType('id', 'of type string', specifier);
    if (isBuiltin(specifier)) return specifier;
    const origins = options?.paths?.map((folder) => `${folder}/index.js`) ?? [
      parent?.filename ?? '/index.js',
    ];
    for (const origin of origins.slice(0, -1)) {
      try {
        return resolve(specifier, origin, 'require');
      } catch {
        // The last place gives the error.
      }
    }
    return resolve(specifier, origins.at(-1)!, 'require');
  }

  static _load(specifier: string, parent?: Module, isMain = false): unknown {
    const path = Module._resolveFilename(specifier, parent);
    if (isBuiltin(path)) return importBuiltin(path);
    if (Module._cache[path]) return Module._cache[path].exports;
    const module = (Module._cache[path] = new Module(path, parent));
    if (isMain) Module.main = module;
    try {
      const value = bundling.by?.valueOf(path);
      const load = () => (Module._extensions[extname(path)] ?? Module._extensions['.js']!)(module, path);
      if (value) module.exports = value.load();
      else if (path.includes('/node_modules/')) whileLoading(load);
      else load();
      module.loaded = true;
    } finally {
      if (!module.loaded) delete Module._cache[path];
    }
    return module.exports;
  }

  static createRequire(from: string | URL) {
    const path = String(from).startsWith('file:') ? decodeURIComponent(new URL(from).pathname) : from;
    if (typeof path !== 'string' || !path.startsWith('/'))
      throw invalidValue(
        'filename',
        from,
        'must be a file URL object, file URL string, or absolute path string',
      );
    return requireFor(new Module(path.replace(/\/$/, '/index.js')));
  }

  // Both only tune speed in Node, or refresh what is always read afresh here.
  static enableCompileCache = () => ({ status: 3 });
  static syncBuiltinESMExports = () => {};

  exports: unknown = {};
  loaded = false;
  children: Module[] = [];
  filename: string;
  path: string;
  paths: string[];

  constructor(
    readonly id = '',
    readonly parent?: Module,
  ) {
    this.filename = id;
    this.path = dirname(id);
    this.paths = id.startsWith('/') ? Module._nodeModulePaths(this.path) : [];
    parent?.children.push(this);
  }

  require(specifier: string) {
    return Module._load(specifier, this);
  }

  _compile(source: string | undefined, path: string) {
    const run = (source === undefined && compiledAhead.get(path)) || compile(source ?? sourceOf(path), path);
    run.call(this.exports, this.exports, requireFor(this), this, path, dirname(path), dynamicImportIn(path));
  }
}

function requireFor(module: Module) {
  const require = (specifier: string) => module.require(specifier);
  const resolveFrom = (specifier: string, options?: { paths?: string[] }) =>
    Module._resolveFilename(specifier, module, false, options);
  return Object.assign(require, {
    resolve: Object.assign(resolveFrom, { paths: () => module.paths }),
    main: Module.main,
    extensions: Module._extensions,
    cache: Module._cache,
  });
}
