import { LANGUAGES } from '../../core/language.ts';
import type { Position } from '../../symbols/project.ts';
import type { Queries } from '../../workspace/language-tools.ts';
import { languageOfPath, TOOLS_OF } from '../../workspace/languages.ts';
import type { Playground } from '../state/playground.svelte.ts';
import * as monaco from './monaco.ts';
import { modelOf, pathOf, toMonacoRange, uriOf } from './places.ts';

const { CompletionItemKind: Kind, CompletionItemTag } = monaco.languages;

const KINDS: Record<string, monaco.languages.CompletionItemKind> = {
  method: Kind.Method,
  function: Kind.Function,
  property: Kind.Field,
  getter: Kind.Field,
  class: Kind.Class,
  interface: Kind.Interface,
  type: Kind.Interface,
  enum: Kind.Enum,
  module: Kind.Module,
  keyword: Kind.Keyword,
  string: Kind.Constant,
};

/** A package's docs must not make the page fetch an image. */
const markdown = (docs: string) => ({ value: docs.replaceAll('![', '!\u200b[') });
const code = (text: string, language: string) => ({
  value: `~~~~~${language}\n${text.replaceAll('~~~~~', '')}\n~~~~~`,
});

/** Hover, completion, signature help and definitions, from the checkers that the tools use. */
export function provideLanguage(playground: Playground) {
  const { workspace } = playground;

  async function ask<T>(
    model: monaco.editor.ITextModel,
    { lineNumber: line, column }: monaco.Position,
    query: (queries: Queries, position: Position) => Promise<T>,
  ) {
    const path = pathOf(model.uri);
    const language = languageOfPath(path);
    if (!language) return undefined;
    try {
      const queries = playground.files.has(path)
        ? (await workspace.peekAt({ path, target: playground.target }, line)).queries
        : await TOOLS_OF[language].queriesOn(workspace, path);
      return await query(queries, { line, column });
    } catch {
      // Verifying tells what is wrong; a hover has no room to.
      return undefined;
    }
  }

  const details = new WeakMap<object, () => ReturnType<Queries['completionDetails']>>();

  return [
    monaco.languages.registerHoverProvider(LANGUAGES, {
      async provideHover(model, position) {
        const hover = await ask(model, position, (queries, at) => queries.hover(at));
        return (
          hover && {
            range: toMonacoRange(hover.range),
            contents: [code(hover.signature, model.getLanguageId()), markdown(hover.docs)],
          }
        );
      },
    }),

    monaco.languages.registerCompletionItemProvider(LANGUAGES, {
      triggerCharacters: ['.', "'", '"', '/'],
      async provideCompletionItems(model, position) {
        const { typed = '', entries = [] } =
          (await ask(model, position, (queries, at) => queries.completions(at))) ?? {};
        const word = monaco.Range.fromPositions(position.delta(0, -typed.length), position);
        const suggestions = entries.map(({ name, kind, sortText, deprecated, range }) => {
          const item = {
            label: name,
            insertText: name,
            kind: KINDS[kind] ?? Kind.Variable,
            sortText,
            tags: deprecated ? [CompletionItemTag.Deprecated] : [],
            range: range ? toMonacoRange(range) : word,
          };
          details.set(item, () => ask(model, position, (queries, at) => queries.completionDetails(at, name)));
          return item;
        });
        return { suggestions };
      },
      async resolveCompletionItem(item) {
        const found = await details.get(item)?.();
        return found ? { ...item, detail: found.signature, documentation: markdown(found.docs) } : item;
      },
    }),

    monaco.languages.registerSignatureHelpProvider(LANGUAGES, {
      signatureHelpTriggerCharacters: ['(', ','],
      async provideSignatureHelp(model, position) {
        const help = await ask(model, position, (queries, at) => queries.signatureHelp(at));
        const signatures = help?.signatures.map(({ label, docs, parameters }) => ({
          label,
          documentation: markdown(docs),
          parameters: parameters.map((each) => ({ label: each.label, documentation: markdown(each.docs) })),
        }));
        return help && { value: { ...help, signatures: signatures! }, dispose() {} };
      },
    }),

    monaco.languages.registerDefinitionProvider(LANGUAGES, {
      async provideDefinition(model, position) {
        const { files } = workspace.contents.get();
        return (await ask(model, position, (queries, at) => queries.definitions(at)))?.map((found) => {
          const path = found.path.replace(/^\//, '');
          // JSX in a .ts file is compiled under another name, which the workspace does not have.
          const text = files[path] ?? found.text;
          return {
            uri: text === undefined ? model.uri : (modelOf(path, text), uriOf(path)),
            range: toMonacoRange(found.range),
          };
        });
      },
    }),
  ];
}
