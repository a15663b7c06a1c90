import { LANGUAGES, type Language } from '../../core/language.ts';
import type { Finding } from '../../verify/finding.ts';
import { languageOfPath } from '../../workspace/languages.ts';
import { languageAt } from '../state/language-at.ts';
import type { Playground } from '../state/playground.svelte.ts';
import * as monaco from './monaco.ts';
import { pathOf, toMonacoRange } from './places.ts';

const PAUSE_MS = 250;
const INSTALL_COMMAND = 'touchstone.install';
const { MarkerSeverity, MarkerTag } = monaco;
const SEVERITIES = {
  error: MarkerSeverity.Error,
  warning: MarkerSeverity.Warning,
  info: MarkerSeverity.Info,
};

/** Findings as marks in the editor, and their suggestions as quick fixes. */
export function createMarks(playground: Playground) {
  const { workspace } = playground;
  let timer: ReturnType<typeof setTimeout> | undefined;
  let newest = 0;

  /** A run finds more than the compiler, so its findings stand for as long as nothing has changed. */
  async function resultFor(path: string, quick: boolean) {
    const verified = playground.verifying.value;
    if (playground.isCurrent(verified) && verified.path === path) return verified;
    if (!languageOfPath(path) || !playground.files.has(path) || playground.packages.busy) return undefined;
    const { target } = playground;
    const checked = await workspace.marksIn({ path, target }, quick);
    if (checked && target === 'auto' && path === playground.path) playground.guessedTarget = checked.target;
    return checked;
  }

  async function placedIn(model: monaco.editor.ITextModel, quick: boolean) {
    const result = await resultFor(pathOf(model.uri), quick).catch(() => undefined);
    return (result?.findings ?? [])
      .filter(({ line, path }) => line && !path)
      .map((found) => ({ ...found, language: languageAt(result!, found) }));
  }

  async function mark(model: monaco.editor.ITextModel, turn: number) {
    const findings = await placedIn(model, true);
    if (turn !== newest || model.isDisposed()) return;
    const markers = findings.map((found) => ({
      ...toMonacoRange(found),
      message: found.message,
      code: found.kind,
      severity: SEVERITIES[found.severity],
      tags: found.kind === 'deprecated' ? [MarkerTag.Deprecated] : [],
    }));
    monaco.editor.setModelMarkers(model, 'touchstone', markers);
  }

  function fixesFor(
    { suggestions, install, language }: Finding & { language: Language },
    model: monaco.editor.ITextModel,
  ): monaco.languages.CodeAction[] {
    const place = { resource: model.uri, versionId: model.getVersionId() };
    const edits = suggestions.flatMap(({ name, edits, clears }) =>
      edits
        ? {
            title: name === 'default' ? 'Use the default import' : `Use ${name}`,
            isPreferred: clears,
            edit: {
              edits: edits.map((edit) => ({
                ...place,
                textEdit: { range: toMonacoRange(edit), text: edit.text },
              })),
            },
          }
        : [],
    );
    const title = `Install ${install}`;
    const installs = install
      ? [{ title, command: { id: INSTALL_COMMAND, title, arguments: [install, language] } }]
      : [];
    return [...installs, ...edits].map((action) => ({ ...action, kind: 'quickfix' }));
  }

  const registrations = [
    monaco.editor.registerCommand(INSTALL_COMMAND, (_accessor, spec: string, language: Language) =>
      playground.packages.install([spec], language),
    ),
    monaco.languages.registerCodeActionProvider(LANGUAGES, {
      async provideCodeActions(model, range, { markers }) {
        const findings = markers.length ? await placedIn(model, false) : [];
        const here = findings.filter((found) => toMonacoRange(found).intersectRanges(range));
        return { actions: here.flatMap((found) => fixesFor(found, model)), dispose() {} };
      },
    }),
  ];

  return {
    refresh(model: monaco.editor.ITextModel) {
      clearTimeout(timer);
      timer = setTimeout(mark, PAUSE_MS, model, ++newest);
    },
    dispose: () => (clearTimeout(timer), registrations.forEach((each) => each.dispose())),
  };
}
