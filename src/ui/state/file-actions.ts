import { Failure } from '../../core/failure.ts';
import { fileNotFound } from '../../workspace/contents.ts';
import { pathFitting } from '../../workspace/languages.ts';
import { referencesAfterMove } from '../../workspace/move-files.ts';
import { freePath, workspacePath } from '../../workspace/paths.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import type { UndoStack } from './undo.svelte.ts';

/**
 * Every way in which the page makes, renames or deletes a file. Each takes a name as it was typed, none writes over
 * another file, and what takes something away can be undone. `show` opens a file in the editor.
 */
export function createFileActions(
  { contents, services }: Workspace,
  undos: UndoStack,
  show: (path: string) => void,
) {
  const has = (path: string) => Object.hasOwn(contents.get().files, path);
  const textOf = (path: string) => (has(path) ? contents.get().files[path]! : undefined);

  /** The name, or one like it where a file of that name has other text. */
  const freeName = (name: string, text?: string) =>
    freePath(workspacePath(name), (path) => Boolean(textOf(path)?.trim()) && textOf(path) !== text);

  const put = (name: string, text: string) => show(contents.write(freeName(name, text), text));

  async function move(from: string, to: string) {
    const setting = contents.get();
    if (!has(from)) throw fileNotFound(from);
    if (has(to)) throw new Failure('INVALID_INPUT', `There is already a file ${to}. Choose another name.`);
    const changes = await referencesAfterMove(services.compiler, setting, { [from]: to });
    // The edits fit only the text that they were made for, and the user may have typed meanwhile.
    if (contents.get().files !== setting.files) return move(from, to);
    contents.changeFiles({ [to]: setting.files[from]!, ...changes }, { [from]: to });
    show(to);
    return Object.keys(changes);
  }

  return {
    has,
    freeName,
    put,

    /** Opens the file of that name, which is made if there is none. */
    open(name: string) {
      const path = workspacePath(name);
      show(has(path) ? path : contents.write(path, ''));
    },

    async rename(from: string, name: string) {
      const to = workspacePath(name);
      if (to === from) return;
      const edited = await move(from, to);
      const updated = edited.length ? `, and updated the paths in ${edited.join(', ')}` : '';
      undos.offer(`Renamed ${from} to ${to}${updated}.`, () => move(to, from));
    },

    /** Gives a file the ending of the language that was put in it, and tells what it is then called. */
    fitToText(path: string) {
      const text = textOf(path)!;
      const fitting = pathFitting(path, text);
      if (!fitting) return path;
      const to = freePath(fitting, has);
      contents.changeFiles({ [to]: text }, { [path]: to });
      show(to);
      const language = to.endsWith('.py') ? 'Python' : 'TypeScript';
      undos.offer(`That is ${language}, so ${path} is now ${to}.`, () => move(to, path));
      return to;
    },

    delete(path: string) {
      const text = textOf(path)!;
      contents.delete(path);
      undos.offer(`Deleted ${path}.`, () => put(path, text));
    },
  };
}
