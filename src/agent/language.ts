import { lazyService } from '../core/async.ts';
import { isPythonFile, type Language } from '../core/language.ts';
import { languageOfPackages, languagesIn } from '../pasted/language.ts';
import { isSourceFile } from '../symbols/project.ts';
import type { Holdings } from '../workspace/contents.ts';
import { ofType, type AgentEvent } from './events.ts';
import type { Reader } from './reader.ts';
import { typescriptReader } from './typescript-reader.ts';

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
