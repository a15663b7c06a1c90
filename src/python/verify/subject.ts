import type { RunRequest } from '../../runtime/runtime.ts';
import type { Environment } from '../environment.ts';
import type { PythonFolder, PythonProject } from '../project.ts';

/** One Python file to judge, in its setting. */
export interface PythonSubject extends Pick<RunRequest, 'env' | 'routes'> {
  environment: Environment;
  files: Record<string, string>;
  path: string;
  fragment?: boolean;
  /** It was cut out of a longer text, so a failed run proves nothing. */
  isExcerpt?: boolean;
  /** The distributions that its text asks for, if the install failed because the index lacks one. */
  unobtained?: string[];
  /** For a file of a project on disk. It need not be among `files`. */
  folder?: PythonFolder;
}

export const pythonProjectOf = ({
  environment,
  files,
  fragment,
  folder,
}: Omit<PythonSubject, 'path'>): PythonProject => ({
  distributions: environment.distributions,
  files,
  fragment,
  folder,
});
