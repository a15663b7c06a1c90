import { join } from 'pathe';
import type { Position } from '../../symbols/project.ts';
import { NEVER_CANCELLED, pyright, uriOf, type Markup } from '../checker/engine/pyright.ts';
import { rangeOf, type Session } from '../checker/engine/session.ts';
import { isOwn, shownPath } from '../checker/facts/origin.ts';

/** The language server protocol's kinds of completion, by the names that the editor has for TypeScript's. */
const KINDS: Record<number, string> = {
  2: 'method',
  3: 'function',
  5: 'property',
  7: 'class',
  9: 'module',
  10: 'property',
  13: 'enum',
  14: 'keyword',
  20: 'enum member',
  21: 'const',
};
const DEPRECATED = 1;

const textOf = (markup: Markup = '') => (typeof markup === 'string' ? markup : markup.value);

function placeOf(session: Session, path: string, { line, column }: Position) {
  session.fileAt(join(session.root, path));
  return [
    session.program,
    uriOf(join(session.root, path)),
    { line: line - 1, character: column - 1 },
  ] as const;
}

/** Pyright gives a signature in a fence, and then the docs. */
function apart(markup: Markup | undefined) {
  const [, signature = '', docs = textOf(markup)] =
    /^```python\n([^]*?)\n```\s*(?:---\s*)?([^]*)$/.exec(textOf(markup)) ?? [];
  return { signature, docs: docs.trim() };
}

export function hover(session: Session, path: string, at: Position) {
  const found = new pyright.HoverProvider(
    ...placeOf(session, path, at),
    'markdown',
    NEVER_CANCELLED,
  ).getHover();
  return found ? { range: rangeOf(found.range), ...apart(found.contents) } : undefined;
}

const completer = (session: Session, path: string, at: Position) =>
  new pyright.CompletionProvider(
    ...placeOf(session, path, at),
    { format: 'markdown', snippet: false, lazyEdit: true },
    NEVER_CANCELLED,
    false,
  );

export function completions(session: Session, path: string, at: Position) {
  const items = completer(session, path, at).getCompletions()?.items ?? [];
  const line = session.files.read(join(session.root, path))?.split('\n')[at.line - 1] ?? '';
  const typed = /\w*$/.exec(line.slice(Math.max(0, at.column - 100), at.column - 1))![0];
  return {
    typed,
    entries: items
      .filter(
        ({ label, data }) => !data?.autoImportText && (!label.startsWith('__') || typed.startsWith('_')),
      )
      .map(({ label, kind = 0, sortText = label, tags = [], textEdit }) => ({
        name: label,
        kind: KINDS[kind] ?? 'var',
        sortText,
        deprecated: tags.includes(DEPRECATED),
        range: textEdit && rangeOf(textEdit.range),
      })),
  };
}

export function completionDetails(session: Session, path: string, at: Position, name: string) {
  const item = completer(session, path, at)
    .getCompletions()
    ?.items.find(({ label }) => label === name);
  if (!item) return undefined;
  completer(session, path, at).resolveCompletionItem(item);
  return apart(item.documentation);
}

export function signatureHelp(session: Session, path: string, at: Position) {
  const settings = ['markdown', false, true, undefined, session.services.docStringService(), NEVER_CANCELLED];
  const help = new pyright.SignatureHelpProvider(
    ...placeOf(session, path, at),
    ...settings,
  ).getSignatureHelp();
  if (!help?.signatures.length) return undefined;
  const { signatures, activeSignature = 0 } = help;
  return {
    signatures: signatures.map(({ label, documentation, parameters = [] }) => ({
      label,
      docs: textOf(documentation),
      parameters: parameters.map((each) => ({ label: each.label, docs: textOf(each.documentation) })),
    })),
    activeSignature,
    activeParameter: signatures[activeSignature]?.activeParameter ?? 0,
  };
}

export function definitions(session: Session, path: string, at: Position) {
  const found = new pyright.DefinitionProvider(
    ...placeOf(session, path, at),
    'preferSource',
    NEVER_CANCELLED,
  ).getDefinitions();
  return (found ?? []).map(({ uri, range }) => {
    const file = uri.getFilePath();
    // Text comes along only for files outside the workspace, which the editor does not hold.
    const isHeld = isOwn(session, file);
    return {
      path: `${session.siteOf(file) ? 'site-packages/' : ''}${shownPath(session, file)}`,
      range: rangeOf(range),
      text: isHeld ? undefined : session.files.read(file),
    };
  });
}
