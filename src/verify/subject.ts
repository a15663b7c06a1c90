import { Failure } from '../core/failure.ts';
import type { Installation } from '../packages/installer.ts';
import { npmFiles } from '../packages/lockfile.ts';
import { toldGaps, type RunRequest, type RunResult, type Runtime } from '../runtime/runtime.ts';
import type { ProjectData } from '../symbols/project.ts';
import type { Compiler } from './compiler.ts';

/** Files and the packages that they are held against. */
export interface Setting {
  installation: Installation;
  files: Record<string, string>;
  /** The project on disk that lies beneath both. */
  folder?: string;
  /** What a session gives each of its runs. It is no file, so no tool can write it. */
  surroundings?: Required<Pick<RunRequest, 'env' | 'routes'>>;
}

/** One file to judge, in its setting. */
export interface Subject extends Setting, Pick<ProjectData, 'target' | 'fragment' | 'inPlace'> {
  path: string;
  env?: Record<string, string>;
  routes?: RunRequest['routes'];
  /** Another file of the same answer imports it, and gives its component what that needs. */
  isImported?: boolean;
  /** It was cut out of a longer text, so a failed run proves nothing. */
  isExcerpt?: boolean;
  /** For a file that is in place and has changed: its earlier text. What that already hid is not held against it. */
  before?: string;
}

export const projectOf = ({
  installation,
  files,
  target,
  fragment,
  folder,
  inPlace,
}: Setting & Partial<Subject>): ProjectData => ({
  packages: installation.packages,
  direct: installation.dependencies.map(({ name }) => name),
  files,
  target,
  fragment,
  folder,
  inPlace,
});

export async function execute(
  compiler: Compiler,
  runtime: Runtime,
  subject: Subject,
  options: Pick<RunRequest, 'timeoutMs' | 'signal' | 'live'>,
): Promise<RunResult> {
  const { path, env, routes } = subject;
  const { installation = subject.installation, ...compiled } = await compiler.emit(projectOf(subject), path);
  const { syntaxError, needs, harness } = compiled;
  if (options.live && (!harness?.page || harness.tests))
    throw new Failure(
      'INVALID_INPUT',
      `${path} has no component and does not use a page, so there is nothing to show.`,
    );
  // The compiler emits its best guess for broken code. Node would refuse it, so that guess must not run.
  const refusal = syntaxError ?? (needs && `Touchstone cannot run this without ${needs}.\n`);
  if (subject.isImported && harness?.page) harness.page.mount = undefined;
  const files = {
    ...npmFiles(installation.lockfile),
    ...compiled.files,
    ...(refusal && {
      [compiled.entry]: `process.stderr.write(${JSON.stringify(refusal)}); process.exitCode = 1;`,
    }),
  };
  const result = await runtime.run({
    installation,
    program: { ...compiled, files },
    env,
    routes,
    ...options,
  });
  return needs ? { ...result, ...toldGaps([{ kind: 'tool', what: needs }]) } : result;
}
