import type { Subject } from '../verify/subject.ts';

/**
 * A project on disk that lies beneath a workspace, which only Node can offer. It is never written to. A `path` is
 * relative to `root`, or to the `folder` that is given with it.
 */
export interface Folder {
  root: string;
  has(path: string, folder?: string): boolean;
  /** Throws for a file that cannot be read as text. */
  read(path: string): string;
  /** Without what .gitignore leaves out. */
  list(): string[];
  /** Whether a tsconfig.json or jsconfig.json has the file. */
  isListed(path: string): Promise<boolean>;
  /** Where code with these imports and no file of its own belongs. */
  folderFor(specifiers: string[]): string;
  /** Must come before the compiler is asked about a file. It gives what is amiss with the project's set-up. */
  prepare(folder: string, path: string, text: string, inPlace?: boolean): Promise<string[]>;
  /** Whether the file already has the package that an install line asks for. */
  provides(spec: string, folder: string, path: string): Promise<boolean>;
  /** The project's own files that a subject reaches. */
  importsOf(subject: Subject): Promise<Record<string, string>>;
  /** The earlier text of a file that now says `text`, where the difference can matter. */
  textBefore(path: string, text: string): string | undefined;
  /** Files that share a program come together, so that each program is made once. */
  inOrderOfPrograms(paths: string[]): Promise<string[]>;
  /** The source files that can reach a package, its versions, and the ranges that others ask of it as their peer. */
  usersOf(name: string): Promise<{ paths: string[]; versions: string[]; peerRanges: Map<string, string> }>;
}
