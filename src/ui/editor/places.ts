import type { Range } from '../../symbols/project.ts';
import { languageOfPath } from '../../workspace/languages.ts';
import * as monaco from './monaco.ts';

export const uriOf = (path: string) => monaco.Uri.file(`/${path}`);
export const pathOf = (uri: monaco.Uri) => uri.path.slice(1);

export const toMonacoRange = ({
  line = 1,
  column = 1,
  endLine = line,
  endColumn = column + 1,
}: Partial<Range>) => new monaco.Range(line, column, endLine, endColumn);

function newModel(path: string, text: string) {
  const language = languageOfPath(path) ?? (path.endsWith('.json') ? 'typescript' : 'plaintext');
  const model = monaco.editor.createModel(text, language, uriOf(path));
  if (language === 'python') model.detectIndentation(true, 4);
  return model;
}

/** The model of a file, holding `text`. A change from outside is an edit, which the user can undo. */
export function modelOf(path: string, text: string) {
  const model = monaco.editor.getModel(uriOf(path)) ?? newModel(path, text);
  if (
    model.getValue(monaco.editor.EndOfLinePreference.LF) !==
    text.replace(/\r\n?/g, '\n').replace(/^\uFEFF/, '')
  ) {
    model.pushStackElement();
    model.pushEditOperations(null, [{ range: model.getFullModelRange(), text }], () => null);
    model.pushStackElement();
  }
  return model;
}
