import { dirname, extname, join } from 'pathe';
import { exports as resolveExports, imports as resolveImports, type Package } from 'resolve.exports';
import type { FileView } from '../file-view.ts';
import { splitSpecifier } from '../names.ts';
import { readPackageJson, type PackageJson } from '../package-json.ts';
import { isBuiltin } from './builtin-names.ts';

export type Mode = 'import' | 'require';

/** `ambiguous` is a file with no ending, or a `.js` file outside any `"type"`: its syntax decides. */
export type Format = 'module' | 'commonjs' | 'ambiguous' | 'json' | 'addon' | 'unknown';

export const nodeError = (code: string, message: string, Type: new (message: string) => Error = Error) =>
  Object.assign(new Type(message), { code });

const FORMATS: Record<string, Format> = {
  '.mjs': 'module',
  '.cjs': 'commonjs',
  '.json': 'json',
  '.node': 'addon',
};

export const isRelative = (specifier: string) => /^(\.\.?(\/|$)|\/)/.test(specifier);

export function* foldersAbove(path: string) {
  for (let folder = dirname(path); ; folder = dirname(folder)) {
    yield folder;
    if (folder === '/') return;
  }
}

/** The folder in which code in `folder` finds a package. */
export const packageFolderFrom = (view: FileView, folder: string, name: string) =>
  [...foldersAbove(`${folder}/package.json`)]
    .map((above) => join(above, 'node_modules', name))
    .find((candidate) => view.kind(`${candidate}/package.json`) === 'file');

/** Node's own. A bundler has others. */
const NODE_RULES = {
  conditionsFor: (mode: Mode) => ['node', mode, 'module-sync'],
  entryOf: ({ main }: PackageJson) => main,
  extensions: ['', '.js', '.json', '.node'],
};

export type NodeResolver = ReturnType<typeof createNodeResolver>;

/** Node's module resolution, with its error codes. Built-ins resolve to `node:name`. */
export function createNodeResolver(view: FileView, rules: Partial<typeof NODE_RULES> = {}) {
  const { conditionsFor, entryOf, extensions } = { ...NODE_RULES, ...rules };
  const manifests = new Map<string, PackageJson | undefined>();

  function manifestIn(folder: string) {
    // Only installed packages are fixed: a program may write a package.json of its own at any time.
    if (!manifests.has(folder) || !folder.includes('/node_modules/'))
      manifests.set(folder, readPackageJson(view.read(join(folder, 'package.json'))));
    return manifests.get(folder);
  }

  function scopeOf(path: string) {
    for (const folder of foldersAbove(path)) {
      if (folder.endsWith('/node_modules')) return undefined;
      const manifest = manifestIn(folder);
      if (manifest) return { folder, manifest };
    }
  }

  const isFile = (path: string) => view.kind(path) === 'file';
  const asFile = (path: string) => extensions.map((extension) => path + extension).find(isFile);
  const asIndex = (folder: string) => asFile(join(folder, 'index'));

  function asFolder(folder: string) {
    const main = entryOf(manifestIn(folder) ?? {});
    const entry = main && join(folder, main).replace(/\/$/, '');
    return (entry && (asFile(entry) ?? asIndex(entry))) || asIndex(folder);
  }

  function notFound(specifier: string, parent: string, mode: Mode, what = 'module') {
    return mode === 'import'
      ? nodeError('ERR_MODULE_NOT_FOUND', `Cannot find ${what} '${specifier}' imported from ${parent}`)
      : nodeError('MODULE_NOT_FOUND', `Cannot find module '${specifier}'\nRequire stack:\n- ${parent}`);
  }

  function exactFile(path: string, parent: string, mode: Mode) {
    if (isFile(path)) return path;
    if (mode === 'require' || !view.kind(path)) throw notFound(path, parent, mode);
    throw nodeError(
      'ERR_UNSUPPORTED_DIR_IMPORT',
      `Directory import '${path}' is not supported resolving ES modules imported from ${parent}`,
    );
  }

  function mapped(lookup: typeof resolveExports, manifest: PackageJson, entry: string, mode: Mode) {
    try {
      const targets = lookup({ ...manifest, name: manifest.name ?? '' } as Package, entry, {
        unsafe: true,
        conditions: conditionsFor(mode),
      });
      return targets ? targets[0] : undefined;
    } catch {
      return undefined;
    }
  }

  function exported(folder: string, manifest: PackageJson, subpath: string, parent: string, mode: Mode) {
    const target = mapped(resolveExports, manifest, subpath, mode);
    if (target) return exactFile(join(folder, target), parent, mode);
    const problem =
      subpath === '.'
        ? 'No "exports" main defined'
        : `Package subpath '${subpath}' is not defined by "exports"`;
    const importer = mode === 'import' ? ` imported from ${parent}` : '';
    throw nodeError('ERR_PACKAGE_PATH_NOT_EXPORTED', `${problem} in ${folder}/package.json${importer}`);
  }

  function privateImport(specifier: string, parent: string, mode: Mode): string {
    const scope = scopeOf(parent);
    const target = scope && mapped(resolveImports as typeof resolveExports, scope.manifest, specifier, mode);
    if (!scope || !target) {
      const message = `Package import specifier "${specifier}" is not defined imported from ${parent}`;
      throw nodeError('ERR_PACKAGE_IMPORT_NOT_DEFINED', message, TypeError);
    }
    if (isRelative(target)) return exactFile(join(scope.folder, target), parent, mode);
    return resolve(target, join(scope.folder, 'package.json'), mode);
  }

  const asFileOrFolder = (path: string) =>
    path.endsWith('/') ? asFolder(path.slice(0, -1)) : (asFile(path) ?? asFolder(path));

  function inPackage(specifier: string, parent: string, mode: Mode) {
    const { name, subpath } = splitSpecifier(specifier);
    const scope = scopeOf(parent);
    if (scope?.manifest.name === name && scope.manifest.exports)
      return exported(scope.folder, scope.manifest, subpath, parent, mode);

    for (const above of foldersAbove(parent)) {
      const linked = join(above, 'node_modules', name);
      if (view.kind(linked) !== 'directory') continue;
      const folder = view.realPath?.(linked) ?? linked;
      const manifest = manifestIn(folder);
      if (manifest?.exports) return exported(folder, manifest, subpath, parent, mode);
      if (mode === 'import' && subpath !== '.') return exactFile(join(folder, subpath), parent, mode);
      const found = subpath === '.' ? asFolder(folder) : asFileOrFolder(join(folder, subpath));
      if (found) return found;
    }
    throw notFound(mode === 'import' ? name : specifier, parent, mode, 'package');
  }

  function resolve(specifier: string, parent: string, mode: Mode): string {
    if (isBuiltin(specifier)) return specifier.replace(/^(node:)?/, 'node:');
    if (specifier.startsWith('node:'))
      throw nodeError('ERR_UNKNOWN_BUILTIN_MODULE', `No such built-in module: ${specifier}`);
    if (specifier.startsWith('#')) return privateImport(specifier, parent, mode);

    if (mode === 'import' && (isRelative(specifier) || /^[a-z]+:/.test(specifier))) {
      const { protocol, pathname } = new URL(specifier, `file://${parent}`);
      if (protocol === 'file:') return exactFile(decodeURIComponent(pathname), parent, mode);
      throw nodeError(
        'ERR_UNSUPPORTED_ESM_URL_SCHEME',
        `Only URLs with a scheme in: file, data, and node are supported by the default ESM loader. Received protocol '${protocol}'`,
      );
    }
    if (!isRelative(specifier)) return inPackage(specifier, parent, mode);
    const path = specifier.startsWith('/') ? join(specifier) : join(dirname(parent), specifier);
    const found = asFileOrFolder(/(^|\/)\.\.?$/.test(specifier) ? `${path}/` : path);
    if (!found) throw notFound(specifier, parent, mode);
    return found;
  }

  function formatOf(path: string): Format {
    const extension = extname(path);
    if (extension && extension !== '.js') return FORMATS[extension] ?? 'unknown';
    const type = scopeOf(path)?.manifest.type;
    // `require` goes by the package's type only for a file that ends in `.js`.
    if (!extension) return 'ambiguous';
    return type === 'module' || type === 'commonjs' ? type : 'ambiguous';
  }

  return { resolve, formatOf, manifestIn, scopeOf };
}
