import type { PastedCode } from '../pasted/code.ts';
import type { Workspace } from '../workspace/workspace.ts';

/** An answer's code in one language, and the modules that it imports. */
export type Reading = PastedCode & { modules: string[] };

/** What the loop must know of a language to brief a model and to judge its answer. */
export interface Reader {
  /** Text without a fence is prose, unless it begins as code does. */
  readAnswer(answer: string): Promise<Reading>;
  /** The packages that a task names, each with what `install` takes for it. */
  packagesNamedIn(
    workspace: Workspace,
    task: string,
  ): Promise<{ name: string; spec: string; isMet: boolean }[]>;
  /** The module by which a project on disk already has that package. */
  moduleInProject(workspace: Workspace, named: { name: string; spec: string }): Promise<string | undefined>;
  /** The well-known packages that an answer imports, and neither asks for nor finds installed. */
  lackingFor(workspace: Workspace, answer: Reading): Promise<string[]>;
  /** Where a dotted name in the prose of an answer may be found, as modules and their symbols. */
  placesOf(
    workspace: Workspace,
    answer: Reading,
    versions: string[],
    path: string,
  ): Promise<[string, string][]>;
  /** Whether a README's block is a short example of the module. */
  showsUseOf(code: string, module: string): Promise<boolean>;
}
