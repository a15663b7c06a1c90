import { dirname } from 'pathe';
import ts from 'typescript';
import { readText } from '../packages/file-view.ts';
import type { ProjectView } from '../symbols/project.ts';
import type { Disk } from './disk.ts';
import { DISK, foldersFrom, shown } from './paths.ts';

export interface Config {
  path: string;
  options: ts.CompilerOptions;
  files: Set<string>;
  references: string[];
  /** Why its options may not be what its author meant. */
  problem?: string;
}

/** A home's view, in which a tsconfig.json finds the packages that it extends. */
export interface Seen {
  disk: Disk;
  view: ProjectView;
  /** Differs for a view with other packages. */
  viewKey: string;
}

/** It has no files, or an option or a value that only another version of TypeScript knows. */
const HARMLESS = [5023, 5025, 6046, 18002, 18003];

const COMPONENTS = ['vue', 'svelte'].map((extension) => ({
  extension,
  isMixedContent: true,
  scriptKind: ts.ScriptKind.Deferred,
}));

/** How the compiler expands `include`. It is not in its types, and nothing else can do so over a view. */
const { matchFiles } = ts as unknown as { matchFiles(...args: unknown[]): string[] };

export const hostOver = (view: ProjectView) => ({
  useCaseSensitiveFileNames: true,
  fileExists: (path: string) => view.kind(path) === 'file',
  directoryExists: (path: string) => view.kind(path) === 'directory',
  getDirectories: (path: string) =>
    view.list(path).filter((name) => view.kind(`${path}/${name}`) === 'directory'),
  readFile: (path: string) => readText(view, path),
  realpath: view.realPath,
  getCurrentDirectory: () => DISK,
});

function describe(path: string, { file, start = 0, messageText }: ts.Diagnostic) {
  const place = file
    ? `${shown(file.fileName)}:${file.getLineAndCharacterOfPosition(start).line + 1}`
    : shown(path);
  const why = ts.flattenDiagnosticMessageText(messageText, ' ').replaceAll(`'${DISK}/`, "'/");
  return `${place} is broken: ${why} Its files are checked with the options that could be read.`;
}

const configAt = ({ disk, view, viewKey }: Seen, path: string): Config =>
  disk.memo(`config:${viewKey}:${path}`, () => {
    const host = hostOver(view);
    const entriesIn = (folder: string) => ({
      files: view.list(folder).filter((name) => host.fileExists(`${folder}/${name}`)),
      directories: host.getDirectories(folder),
    });
    const errors: ts.Diagnostic[] = [];
    const parsed = ts.getParsedCommandLineOfConfigFile(
      path,
      undefined,
      {
        ...host,
        readDirectory: (folder, endings, excludes, includes, depth) =>
          matchFiles(folder, endings, excludes, includes, true, DISK, depth, entriesIn, view.realPath),
        onUnRecoverableConfigFileDiagnostic: (error) => errors.push(error),
      },
      undefined,
      undefined,
      COMPONENTS,
    );
    const fault = [...errors, ...(parsed ? ts.getConfigFileParsingDiagnostics(parsed) : [])].find(
      ({ code }) => !HARMLESS.includes(code),
    );
    return {
      path,
      options: parsed?.options ?? {},
      files: new Set(parsed?.fileNames),
      references: (parsed?.projectReferences ?? []).map(ts.resolveProjectReferencePath),
      problem: fault && describe(path, fault),
    };
  });

/** Those that may cover a file in `folder`, the likeliest first, as far up as `top`. */
function* configsFor(seen: Seen, folder: string, top: string): Generator<Config> {
  const { disk, view } = seen;
  for (const above of foldersFrom(folder)) {
    const main = ['tsconfig.json', 'jsconfig.json'].map((name) => `${above}/${name}`).filter(view.kind);
    const paths = new Set(main);
    for (const path of paths) {
      const config = configAt(seen, path);
      yield config;
      for (const reference of config.references) paths.add(reference);
    }
    // Such as tsconfig.test.json, which only a script names. A base for others has no files of its own.
    for (const name of main.length ? view.list(above) : []) {
      const path = `${above}/${name}`;
      const isOther = /^tsconfig\..+\.json$/.test(name) && !paths.has(path);
      if (
        isOther &&
        disk.memo(`includes:${path}`, () => /"(include|files)"/.test(readText(view, path) ?? ''))
      )
        yield configAt(seen, path);
    }
    if (above === top) return;
  }
}

/** The tsconfig.json or jsconfig.json that lists a file, or else the nearest one that has options to give. */
export function configOf(seen: Seen, file: string, top: string) {
  const passed: Config[] = [];
  for (const config of configsFor(seen, dirname(file), top)) {
    if (config.files.has(file)) return { config, isListed: true };
    passed.push(config);
  }
  const hasNeighbour = ({ path, files }: Config) =>
    seen.disk
      .memo(`folders:${seen.viewKey}:${path}`, () => new Set([...files].map(dirname)))
      .has(dirname(file));
  return {
    config: passed.find(hasNeighbour) ?? passed.find(({ files }) => files.size) ?? passed[0],
    isListed: false,
  };
}
