import { onScreen } from '../../core/failure.ts';
import type { Playground } from '../state/playground.svelte.ts';
import { provideLanguage } from './language.ts';
import { createMarks } from './marks.ts';
import * as monaco from './monaco.ts';
import { modelOf, pathOf, toMonacoRange, uriOf } from './places.ts';

const dark = matchMedia('(prefers-color-scheme: dark)');
// Monaco's own dark comments have too little contrast.
monaco.editor.defineTheme('dark', {
  base: 'vs-dark',
  inherit: true,
  rules: [{ token: 'comment', foreground: '7fb069' }],
  colors: {},
});

function theme() {
  const { theme: chosen = 'auto' } = document.documentElement.dataset;
  return (chosen === 'auto' ? dark.matches : chosen === 'dark') ? 'dark' : 'vs';
}

const TALLEST_FIT = 600;

interface EditorOptions {
  readOnly?: boolean;
  /** The element takes the height of the code. */
  fits?: boolean;
  onRefusal(message?: string): void;
}

export function createEditor(
  element: HTMLElement,
  playground: Playground,
  { readOnly, fits, onRefusal }: EditorOptions,
) {
  const editor = monaco.editor.create(element, {
    model: null,
    theme: theme(),
    ariaLabel: 'Code. Press Control+M to let Tab leave the editor.',
    automaticLayout: true,
    fixedOverflowWidgets: true,
    fontFamily: getComputedStyle(element).getPropertyValue('--mono'),
    fontSize: 13.5,
    // An overloaded function has several definitions, and this editor has no view to list them in.
    gotoLocation: { multipleDefinitions: 'goto' },
    lineNumbersMinChars: 3,
    minimap: { enabled: false },
    padding: { top: 12, bottom: 12 },
    // Dropped files are for the page, and in an embed the wheel goes on to the host's.
    dropIntoEditor: { enabled: false },
    scrollbar: { alwaysConsumeMouseWheel: false },
    scrollBeyondLastLine: false,
    tabSize: 2,
    wordBasedSuggestions: 'off',
    wordWrap: 'on',
  });
  dark.onchange = () => monaco.editor.setTheme(theme());
  if (fits)
    editor.onDidContentSizeChange(
      ({ contentHeight }) => (element.style.height = `${Math.min(contentHeight, TALLEST_FIT)}px`),
    );
  const marks = createMarks(playground);
  const views = new WeakMap<object, monaco.editor.ICodeEditorViewState | null>();
  let syncing = false;

  function accept() {
    playground.oversized = undefined;
    onRefusal();
  }

  function sync() {
    const { path, setting, packageFile } = playground;
    const isPackageFile = path === packageFile?.path;
    if (playground.oversized && !playground.files.has(playground.oversized)) accept();
    // The workspace holds an older text than the one that is over the limit, and that must not replace it.
    const held = path === playground.oversized && monaco.editor.getModel(uriOf(path));
    syncing = true;
    const model = held || modelOf(path, isPackageFile ? packageFile.text : (setting.files[path] ?? ''));
    syncing = false;
    const shown = editor.getModel();
    if (shown !== model) {
      if (shown) views.set(shown, editor.saveViewState());
      editor.setModel(model);
      editor.restoreViewState(views.get(model) ?? null);
    }
    editor.updateOptions({ readOnly: readOnly || isPackageFile });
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
    if (syncing || path === playground.packageFile?.path) return;
    try {
      playground.workspace.contents.write(path, editor.getValue());
      if (path === playground.oversized) accept();
    } catch (error) {
      playground.oversized = path;
      onRefusal(`${onScreen(error)} Until then it is not saved.`);
    }
  });
  editor.onDidPaste(({ range }) => {
    const model = editor.getModel()!;
    const isAll = model.getValueInRange(range).trim() === model.getValue().trim();
    if (isAll && !playground.oversized && playground.files.has(playground.path))
      playground.files.fitToText(playground.path);
  });
  editor.addCommand(monaco.KeyMod.CtrlCmd | monaco.KeyCode.Enter, () => playground.verify());

  const opener = monaco.editor.registerEditorOpener({
    openCodeEditor(_source, uri, place) {
      const [path, text] = [pathOf(uri), monaco.editor.getModel(uri)?.getValue()];
      if (text === undefined) return false;
      if (!playground.files.has(path)) playground.packageFile = { path, text };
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
    cursorLine: () => (sync(), editor.getPosition()?.lineNumber ?? 1),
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

  const parts = [editor, marks, opener, ...provideLanguage(playground)];
  return { sync, dispose: () => [...parts, ...monaco.editor.getModels()].forEach((part) => part.dispose()) };
}
