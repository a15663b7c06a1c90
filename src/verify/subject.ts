import type { Installation } from '../packages/installer.ts';
import { npmFiles } from '../packages/lockfile.ts';
import type { RunRequest, RunResult, Runtime } from '../runtime/runtime.ts';
import type { Project } from '../symbols/project.ts';
import type { Compiler } from './compiler.ts';

/** Files and the packages that they are held against. */
export interface Setting {
  installation: Installation;
  files: Record<string, string>;
}

/** One file to judge, in its setting. */
export interface Subject extends Setting {
  path: string;
}

export const projectOf = ({ installation, files }: Setting): Project => ({
  packages: installation.packages,
  direct: installation.dependencies.map(({ name }) => name),
  files,
});

export async function execute(
  compiler: Compiler,
  runtime: Runtime,
  subject: Subject,
  options: Pick<RunRequest, 'timeoutMs' | 'signal'>,
): Promise<RunResult> {
  const { installation, path } = subject;
  const compiled = await compiler.emit(projectOf(subject), path);
  // The compiler emits its best guess for broken code. Node would refuse it, so that guess must not run.
  const refusal = `process.stderr.write(${JSON.stringify(compiled.syntaxError)}); process.exitCode = 1;`;
  const files = {
    ...compiled.files,
    ...(compiled.syntaxError && { [compiled.entry]: refusal }),
    ...npmFiles(installation.lockfile),
  };
  return runtime.run({ installation, program: { ...compiled, files }, ...options });
}
