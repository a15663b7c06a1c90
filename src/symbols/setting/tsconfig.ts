import { dirname, join, relative } from 'pathe';
import ts from 'typescript';
import { overlay, readText } from '../../packages/file-view.ts';
import { foldersAbove } from '../../packages/node/resolve.ts';
import type { Environment } from '../environment.ts';
import type { Project } from '../project.ts';
import type { Aliases } from './specifiers.ts';

const NAMES = ['tsconfig.json', 'jsconfig.json'];
const NODE_RESOLUTION = [ts.ModuleResolutionKind.Node16, ts.ModuleResolutionKind.NodeNext];

/** The nearest of `names` in the workspace, beside `path` or above it. */
export const nearestFile = (files: Project['files'], path: string, names: string[]) =>
  [...foldersAbove(`/${path}`)]
    .flatMap((folder) => names.map((name) => join(folder, name).slice(1)))
    .find((file) => Object.hasOwn(files, file));

/** What the tsconfig.json that covers a file says of its setting. */
export function tsconfigFor(env: Environment, files: Project['files'], path: string) {
  const nearest = nearestFile(files, path, NAMES);
  if (!nearest) return undefined;
  const view = overlay(
    env.view,
    new Map(Object.entries(files).map(([name, text]) => [`${env.root}/${name}`, text])),
  );
  const read = (file: string) =>
    ts.getParsedCommandLineOfConfigFile(file, undefined, {
      useCaseSensitiveFileNames: true,
      getCurrentDirectory: () => env.root,
      fileExists: (name) => view.kind(name) === 'file',
      readFile: (name) => readText(view, name),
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
  const {
    module,
    moduleResolution,
    jsxImportSource,
    paths = {},
    baseUrl,
    pathsBasePath,
  } = (referenced ?? first)?.options ?? {};

  const base = String(baseUrl ?? pathsBasePath ?? dirname(`${env.root}/${nearest}`));
  const aliases: Aliases = Object.fromEntries(
    Object.entries({ ...paths, ...(baseUrl && { '*': ['*'] }) }).map(([pattern, places]) => [
      pattern,
      [places].flat().map((place) => relative(env.root, join(base, String(place)))),
    ]),
  );
  const isNode =
    moduleResolution === undefined
      ? module === undefined
        ? undefined
        : module >= ts.ModuleKind.Node16 && module <= ts.ModuleKind.NodeNext
      : NODE_RESOLUTION.includes(moduleResolution);
  return { isNode, jsxImportSource, aliases };
}
