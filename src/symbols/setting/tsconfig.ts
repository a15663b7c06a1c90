import { dirname, join, relative, resolve } from 'pathe';
import ts from 'typescript';
import { overlay, readText } from '../../packages/file-view.ts';
import { foldersAbove } from '../../packages/node/resolve.ts';
import type { Environment } from '../environment.ts';
import type { ProjectData } from '../project.ts';
import type { Aliases } from './specifiers.ts';

const NAMES = ['tsconfig.json', 'jsconfig.json'];
const NODE_RESOLUTION = [ts.ModuleResolutionKind.Node16, ts.ModuleResolutionKind.NodeNext];

/** The nearest of `names` in the workspace, beside `path` or above it. */
export const nearestFile = (has: (path: string) => boolean, path: string, names: string[]) =>
  [...foldersAbove(`/${path}`)]
    .flatMap((folder) => names.map((name) => join(folder, name).slice(1)))
    .find(has);

/** What the tsconfig.json that covers a file says of its setting. */
export function tsconfigFor(env: Environment, files: ProjectData['files'], path: string) {
  const nearest = nearestFile(env.has(files), path, NAMES);
  if (!nearest) return undefined;
  const view = overlay(
    env.view,
    new Map(Object.entries(files).map(([name, text]) => [join(env.root, name), text])),
  );
  const read = (file: string) =>
    ts.getParsedCommandLineOfConfigFile(file, undefined, {
      useCaseSensitiveFileNames: true,
      getCurrentDirectory: () => env.root,
      fileExists: (name) => view.kind(name) === 'file',
      readFile: (name) => readText(view, name),
      realpath: env.packages.realPath,
      readDirectory: () => [],
      onUnRecoverableConfigFileDiagnostic() {},
    });
  const first = read(`${env.root}/${nearest}`);
  // A file that only lists references leaves the options to the one whose folders hold the code.
  const referenced = (first?.projectReferences ?? [])
    .map((reference) => read(ts.resolveProjectReferencePath(reference)))
    .find((other) =>
      Object.keys(other?.wildcardDirectories ?? {}).some((folder) =>
        `${env.root}/${path}`.startsWith(`${folder}/`),
      ),
    );
  return settingIn((referenced ?? first)?.options ?? {}, env.root, dirname(`${env.root}/${nearest}`));
}

/** What the options of a tsconfig.json in `folder` say of a setting, with aliases relative to `root`. */
export function settingIn(options: ts.CompilerOptions, root: string, folder: string) {
  const { module, moduleResolution, jsxImportSource, paths = {}, baseUrl, pathsBasePath } = options;
  const base = String(baseUrl ?? pathsBasePath ?? folder);
  const aliases: Aliases = Object.fromEntries(
    Object.entries({ ...paths, ...(baseUrl && { '*': [paths['*'] ?? [], '*'].flat() }) }).map(
      ([pattern, places]) => [
        pattern,
        [places].flat().map((place) => relative(root, resolve(base, String(place)))),
      ],
    ),
  );
  const isNode =
    moduleResolution === undefined
      ? module === undefined
        ? undefined
        : module >= ts.ModuleKind.Node16 && module <= ts.ModuleKind.NodeNext
      : NODE_RESOLUTION.includes(moduleResolution);
  return { isNode, jsxImportSource, aliases };
}
