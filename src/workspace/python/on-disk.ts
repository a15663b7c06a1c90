import type { PythonSubject } from '../../python/verify/subject.ts';
import type { Bench } from '../language-tools.ts';

/** A run sees no disk, so it is given the project's files that it may import. */
export async function readyToRun({ services }: Bench, subject: PythonSubject) {
  const { files, path, folder } = subject;
  const imported = folder && (await services.pythonImports?.(path, files[path]!));
  return imported ? { ...subject, files: { ...imported, ...files } } : subject;
}
