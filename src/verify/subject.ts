import type { Installation } from '../packages/installer.ts';
import { npmFiles } from '../packages/lockfile.ts';
import { toldGaps, type RunRequest, type RunResult, type Runtime } from '../runtime/runtime.ts';
import type { Project } from '../symbols/project.ts';
import type { Compiler } from './compiler.ts';

/** Files and the packages that they are held against. */
export interface Setting {
  installation: Installation;
  files: Record<string, string>;
}

/** One file to judge, in its setting. */
export interface Subject extends Setting, Pick<Project, 'target' | 'fragment'> {
  path: string;
  env?: Record<string, string>;
  /** It was cut out of a longer text, so a failed run proves nothing. */
  isExcerpt?: boolean;
}

export const projectOf = ({
  installation,
  files,
  target,
  fragment,
}: Setting & Partial<Subject>): Project => ({
  packages: installation.packages,
  direct: installation.dependencies.map(({ name }) => name),
  files,
  target,
  fragment,
});

export async function execute(
  compiler: Compiler,
  runtime: Runtime,
  subject: Subject,
  options: Pick<RunRequest, 'timeoutMs' | 'signal'>,
): Promise<RunResult> {
  const { installation, path, env } = subject;
  const compiled = await compiler.emit(projectOf(subject), path);
  const { syntaxError, needs } = compiled;
  // The compiler emits its best guess for broken code. Node would refuse it, so that guess must not run.
  const refusal = syntaxError ?? (needs && `Touchstone cannot run this without ${needs}.\n`);
  const files = {
    ...compiled.files,
    ...(refusal && {
      [compiled.entry]: `process.stderr.write(${JSON.stringify(refusal)}); process.exitCode = 1;`,
    }),
    ...npmFiles(installation.lockfile),
  };
  const result = await runtime.run({ installation, program: { ...compiled, files }, env, ...options });
  return needs ? { ...result, ...toldGaps([{ kind: 'tool', what: needs }]) } : result;
}
