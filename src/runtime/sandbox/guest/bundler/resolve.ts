import { dirname, join, relative } from 'pathe';
import { splitSpecifier } from '../../../../packages/names.ts';
import { isBuiltin } from '../../../../packages/node/builtin-names.ts';
import { createNodeResolver, isRelative, type Mode } from '../../../../packages/node/resolve.ts';
import type { PackageJson } from '../../../../packages/package-json.ts';
import type { Harness } from '../../../../symbols/harness.ts';
import { isAsset, localFileOf, withoutQuery } from '../../../../symbols/setting/specifiers.ts';
import { COMPANIONS_FOLDER, WORKSPACE_FOLDER } from '../../job.ts';
import { files } from '../disk.ts';
import { packageAt, resolver } from '../modules/resolve.ts';

/** Our own imports start here, where they find both the workspace's packages and those that it was lent. */
export const OUR_IMPORTER = `${WORKSPACE_FOLDER}/${COMPANIONS_FOLDER}/index.js`;
/** Stands for a module that a package's `browser` field leaves out. */
export const EMPTY_MODULE = `${WORKSPACE_FOLDER}/${COMPANIONS_FOLDER}/empty`;

const EXTENSIONS = ['', '.mjs', '.js', '.jsx', '.json', '.vue', '.svelte'];

/** An old package's `browser` entry is mostly a bundle with its own copy of everything, so its ES module comes first. */
const entryOf = ({ bundled, main }: PackageJson) => bundled ?? main;

/** With no leave to guess at endings or folders, `import` would refuse much that is published for bundlers. */
function lenientResolver(conditions: (mode: Mode) => string[]) {
  const resolvers = {
    import: createNodeResolver(files, {
      conditionsFor: () => conditions('import'),
      entryOf,
      extensions: EXTENSIONS,
    }),
    require: createNodeResolver(files, {
      conditionsFor: () => conditions('require'),
      entryOf,
      extensions: EXTENSIONS,
    }),
  };
  return (specifier: string, parent: string, mode: Mode) =>
    resolvers[mode].resolve(specifier, parent, 'require');
}

/** What the `browser` field of the package round `path` puts in the place of `name`, or else of that file. */
function browserSwap(path: string, name?: string) {
  const { folder, manifest } = resolver.scopeOf(path) ?? {};
  if (!folder || typeof manifest?.browser !== 'object' || !manifest.browser) return undefined;
  const stem = (file: string) => join(file).replace(/(\/index)?\.js$/, '');
  const [, swap] =
    Object.entries(manifest.browser).find(([key]) =>
      name ? key === name : /^\.|\.js$|\//.test(key) && stem(key) === stem(relative(folder, path)),
    ) ?? [];
  return swap === false || typeof swap === 'string' ? { swap, from: `${folder}/package.json` } : undefined;
}

/** Finds modules as Vite does in development: for a page, or for Node with the leniency that test runners have. */
export function createResolve({ aliases, compiledPaths, resolvesFor, companions, swaps = {} }: Harness) {
  const lenient = lenientResolver((mode) => [resolvesFor, 'module', 'svelte', 'style', 'development', mode]);
  const anyCondition = lenientResolver(() => ['node', 'browser', 'import', 'require', 'solid', 'production']);
  const isOwnFile = (path: string) => files.kind(`${WORKSPACE_FOLDER}/${path}`) === 'file';

  function forPage(specifier: string, parent: string, mode: Mode) {
    const follow = (found: ReturnType<typeof browserSwap>) =>
      found && (found.swap === false ? EMPTY_MODULE : lenient(found.swap, found.from, mode));
    const named = isRelative(specifier) ? undefined : follow(browserSwap(parent, specifier));
    if (named) return named;
    // A page gets the package of that name, such as `buffer` or `events`, where one is installed.
    const isShadowed = isBuiltin(specifier) && files.kind(`${WORKSPACE_FOLDER}/node_modules/${specifier}`);
    const path = lenient(isShadowed ? `${specifier}/` : specifier, parent, mode);
    return (!path.startsWith('node:') && follow(browserSwap(path))) || path;
  }

  function inPackages(specifier: string, parent: string, mode: Mode) {
    const ways =
      resolvesFor === 'browser' ? [forPage, anyCondition] : [resolver.resolve, lenient, anyCondition];
    let refusal;
    for (const way of ways) {
      try {
        return way(specifier, parent, mode);
      } catch (error) {
        refusal ??= error;
      }
    }
    // Nobody pastes the images and style sheets that their code imports.
    if (isAsset(specifier) && /^[./~]|^@\//.test(specifier)) return join(dirname(parent), specifier);
    throw refusal;
  }

  return function resolve(written: string, parent: string, mode: Mode) {
    const specifier = Object.hasOwn(swaps, written) ? swaps[written]! : withoutQuery(written);
    const query = /\?(raw|url|inline)$/.exec(written)?.[0] ?? '';
    const from = relative(WORKSPACE_FOLDER, parent);
    const local = !packageAt(parent) && localFileOf(isOwnFile, from, specifier, aliases)?.path;
    const isLent = companions.some((spec) => spec.startsWith(`${splitSpecifier(specifier).name}@`));
    if (!local) return inPackages(specifier, isLent ? OUR_IMPORTER : parent, mode) + query;
    const isCompiled = !query && Object.hasOwn(compiledPaths, local);
    return `${WORKSPACE_FOLDER}/${isCompiled ? compiledPaths[local] : local}${query}`;
  };
}
