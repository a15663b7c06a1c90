import { lazyService } from '../core/async.ts';
import { isPythonFile, type Language } from '../core/language.ts';
import type { PastedCode } from '../pasted/code.ts';
import { languageOfPackages, languagesIn } from '../pasted/language.ts';
import { isSourceFile } from '../symbols/project.ts';
import type { Holdings } from '../workspace/contents.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { ofType, type AgentEvent } from './events.ts';
import { typescriptReader } from './typescript-reader.ts';

/** What the loop must know of a language to brief a model and to judge its answer. */
export interface Reader {
  /** Text without a fence is prose, unless it begins as code does. */
  readAnswer(answer: string): Promise<PastedCode & { modules: string[] }>;
  /** The packages that a task names, each with what `install` takes for it. */
  packagesNamedIn(
    workspace: Workspace,
    task: string,
  ): Promise<{ name: string; spec: string; isMet: boolean }[]>;
  /** The module by which a project on disk already has that package. */
  moduleInProject(workspace: Workspace, named: { name: string; spec: string }): Promise<string | undefined>;
  /** The well-known packages that an answer imports, and neither asks for nor finds installed. */
  lackingFor(workspace: Workspace, answer: string): Promise<string[]>;
  /** Where a dotted name in the prose of an answer may be found, as modules and their symbols. */
  placesOf(
    workspace: Workspace,
    answer: string,
    versions: string[],
    path: string,
  ): Promise<[string, string][]>;
  /** Whether a README's block is a short example of the module. */
  showsUseOf(code: string, module: string): Promise<boolean>;
}

export const READERS: Record<Language, Reader> = {
  typescript: typescriptReader,
  python: lazyService(async () => (await import('./python-reader.ts')).pythonReader),
};

export const languageOfTask = (events: AgentEvent[]): Language =>
  ofType(events, 'task').at(-1)?.language ?? 'typescript';

const ASKS_FOR = /\b(?:in|to|into|write(?: an?)?) (python|typescript|javascript)\b(?![-'’])/gi;
const SAYS_PYTHON = /\b(python3?|pip|pypi)\b(?![-'’])|\.py\b/i;
const SAYS_TYPESCRIPT = /\b(typescript|javascript|npm|node\.?js)\b|\w@\d/i;

/** The language that a new task is to be answered in: by its words, or else as the conversation or the workspace has it. */
export function languageAskedFor(
  task: string,
  log: AgentEvent[],
  { files, installation, python }: Holdings,
): Language {
  const asked = [...task.matchAll(ASKS_FOR)].at(-1)?.[1];
  if (asked) return /python/i.test(asked) ? 'python' : 'typescript';
  const shown = languagesIn(task);
  if (SAYS_TYPESCRIPT.test(task) || shown.includes('typescript')) return 'typescript';
  const pins = task.match(/\S+==\d\S*/g) ?? [];
  if (
    SAYS_PYTHON.test(task) ||
    shown.length ||
    pins.some((pin) => pin.includes('.') && languageOfPackages(pin))
  )
    return 'python';
  const words = new Set(task.toLowerCase().match(/[\w@/-]+/g));
  const [inNpm, inPython] = [installation, python].map(
    (each) => each?.dependencies.some(({ name }) => words.has(name)) ?? false,
  );
  if (inNpm !== inPython) return inPython ? 'python' : 'typescript';
  if (ofType(log, 'task').length) return languageOfTask(log);
  const paths = Object.keys(files).filter((path) => isPythonFile(path) || files[path]!.trim());
  const hasTypeScript = installation.dependencies.length > 0 || paths.some(isSourceFile);
  return !hasTypeScript && (python || paths.some(isPythonFile)) ? 'python' : 'typescript';
}
