import type ts from 'typescript';
import type { FileView } from '../packages/file-view.ts';
import type { Installation, PlacedPackage } from '../packages/installer.ts';
import type { Deferrals } from './deferred.ts';

export const TARGET_CHOICES = ['auto', 'node', 'bundler', 'browser'] as const;
export type TargetChoice = (typeof TARGET_CHOICES)[number];
export type TargetName = Exclude<TargetChoice, 'auto'>;

/** All that the compiler needs to answer. Every request carries it, so the worker holds only caches. */
export interface ProjectData {
  packages: PlacedPackage[];
  /** The packages that the user asked for, by their folder name. */
  direct: string[];
  /** Text by path, relative to the workspace. */
  files: Record<string, string>;
  target?: TargetChoice;
  /** Whether the code may use names and files that it does not show. */
  fragment?: boolean;
  /** A folder on disk. `files` and `packages` then lie over what it holds. */
  folder?: string;
  /** The file is one of that folder's own, and is read as a part of its program, not as a snippet. */
  inPlace?: boolean;
}

export interface ProjectView extends FileView {
  /** Every file of the package in `folder`, relative to it. */
  filesOf(folder: string): string[];
  realPath(path: string): string;
  /** Changes when the file does. */
  versionOf(path: string): string;
  /** Changes when any file does. */
  generation(): number;
}

export interface InstalledPackage {
  /** Its own name, which an alias hides. */
  name: string;
  version: string;
  folder: string;
  /** It is a part of the repository, or linked from a folder, and so not from a registry. */
  isLocal?: boolean;
}

/** The program that a repository makes of its own files. */
export interface OwnProgram {
  options: ts.CompilerOptions;
  roots: string[];
  /** The project's own compiler checks these files, with these very options. */
  isTypeChecked: boolean;
  /** Whether a package.json lists the package. It is taken to where none can be read. */
  declares(name: string): boolean;
  /** Whether a generator or a bundler's configuration may supply a module that the compiler cannot find. */
  maySupply(specifier: string, from: string): boolean;
}

/** Where files and packages come from: a workspace's unpacked tarballs, or a folder on disk. Paths are absolute. */
export interface Project {
  /** The same for as long as a compiler that was made for the project can go on serving it. */
  key: string;
  /** What the paths of a request are relative to. */
  root: string;
  /** The folder of the package.json that the code belongs to. */
  home: string;
  view: ProjectView;
  /** The packages that were asked for, by their folder name. */
  direct: string[];
  installed(name: string): InstalledPackage | undefined;
  /** The package that a file outside node_modules counts as a part of, as a generated client does. */
  packageOf?(source: ts.SourceFile): string | undefined;
  /** Whether a package that is not installed is known to exist, though perhaps in no registry under that name. */
  isKnown?(name: string): boolean;
  /** As `paths` in tsconfig.json: the sources of local packages whose build is missing or old. */
  sourcePaths?: Record<string, string[]>;
  /** Given for a request that is `inPlace`. */
  program?: OwnProgram;
  /** The same code with all that it imports, so that it can be run away from the disk. */
  standAlone?(data: ProjectData, entry: string): { data: ProjectData; lockfile: Installation['lockfile'] };
}

/** The project of a request that has a `folder`, as the file at `path` sees it. */
export type OpenFolder = (data: ProjectData, path?: string) => Project;

/** From 1. */
export interface Position {
  line: number;
  column: number;
}

export interface Range extends Position {
  endLine: number;
  endColumn: number;
}

/** TypeScript's `lib.*.d.ts` and Node's types, by absolute path. */
export interface StandardLibrary {
  texts: Record<string, string>;
  deferrals: Record<string, Deferrals>;
}

export const LIB_FOLDER = '/lib';
export const NODE_TYPES_FOLDER = '/node_modules/@types/node';

export const isScriptFile = (path: string) => /\.([cm]?[jt]s|[jt]sx)$/.test(path);
export const isComponentFile = (path: string) => /\.(vue|svelte)$/.test(path);
export const isSourceFile = (path: string) => isScriptFile(path) || isComponentFile(path);

/** `counter.svelte.ts` is a script that only the framework's compiler understands. */
export const componentNamedBy = (path: string) => path.replace(/(?<=\.svelte)\.[jt]s$/, '');
