import { messageOf } from '../../core/failure.ts';
import type { Playground } from '../state/playground.svelte.ts';
import { provideLanguage } from './language.ts';
import { createMarks } from './marks.ts';
import * as monaco from './monaco.ts';
import { modelOf, pathOf, toMonacoRange } from './places.ts';

const dark = matchMedia('(prefers-color-scheme: dark)');
const theme = () => (dark.matches ? 'vs-dark' : 'vs');

export function createEditor(
  element: HTMLElement,
  playground: Playground,
  onRefusal: (message?: string) => void,
) {
  const editor = monaco.editor.create(element, {
    model: null,
    theme: theme(),
    ariaLabel: 'Code. Press Control+M to let Tab leave the editor.',
    automaticLayout: true,
    fixedOverflowWidgets: true,
    fontFamily: getComputedStyle(element).getPropertyValue('--mono'),
    fontSize: 13.5,
    lineNumbersMinChars: 3,
    minimap: { enabled: false },
    padding: { top: 12 },
    scrollBeyondLastLine: false,
    tabSize: 2,
    wordBasedSuggestions: 'off',
    wordWrap: 'on',
  });
  dark.onchange = () => monaco.editor.setTheme(theme());
  const marks = createMarks(playground);
  let syncing = false;
  /** The text in the editor is over the limit, so the workspace holds an older one that must not replace it. */
  let refusedPath: string | undefined;

  function sync() {
    const { path, setting, borrowed } = playground;
    const isBorrowed = path === borrowed?.path;
    if (path === refusedPath && editor.getModel() && pathOf(editor.getModel()!.uri) === path) return;
    syncing = true;
    const model = modelOf(path, isBorrowed ? borrowed.text : (setting.files[path] ?? ''));
    syncing = false;
    if (editor.getModel() !== model) editor.setModel(model);
    editor.updateOptions({ readOnly: isBorrowed });
    marks.refresh(model);
  }

  function reveal(range: monaco.IRange) {
    sync();
    editor.setSelection(range);
    editor.revealRangeInCenterIfOutsideViewport(range);
    editor.focus();
  }

  editor.onDidChangeModelContent(() => {
    const path = pathOf(editor.getModel()!.uri);
    if (syncing || path === playground.borrowed?.path) return;
    try {
      refusedPath = undefined;
      playground.workspace.contents.write(path, editor.getValue());
      onRefusal();
    } catch (error) {
      refusedPath = path;
      onRefusal(messageOf(error));
    }
  });
  editor.addCommand(monaco.KeyMod.CtrlCmd | monaco.KeyCode.Enter, () => playground.verify());

  const opener = monaco.editor.registerEditorOpener({
    openCodeEditor(_source, uri, place) {
      const [path, text] = [pathOf(uri), monaco.editor.getModel(uri)?.getValue()];
      if (text === undefined) return false;
      if (!(path in playground.setting.files)) playground.borrowed = { path, text };
      playground.path = path;
      reveal(
        monaco.Range.isIRange(place)
          ? place
          : monaco.Range.fromPositions(place ?? { lineNumber: 1, column: 1 }),
      );
      return true;
    },
  });

  playground.editor = {
    reveal: (range) => reveal(toMonacoRange(range)),
    apply(edits) {
      sync();
      editor.pushUndoStop();
      editor.executeEdits(
        'fix',
        edits.map((edit) => ({ range: toMonacoRange(edit), text: edit.text })),
      );
      editor.pushUndoStop();
    },
  };

  const parts = [editor, marks, opener, ...provideLanguage(playground.workspace)];
  return { sync, dispose: () => parts.forEach((part) => part.dispose()) };
}
