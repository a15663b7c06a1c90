import { isSourceFile, type Position, type ProjectData } from '../../symbols/project.ts';
import { projectOf } from '../../verify/subject.ts';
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
const code = (text: string) => ({ value: `~~~~~typescript\n${text.replaceAll('~~~~~', '')}\n~~~~~` });

/** Hover, completion, signature help and definitions, from the compiler that the tools use. */
export function provideLanguage(playground: Playground) {
  const { workspace } = playground;
  const { compiler } = workspace.services;

  async function ask<T>(
    model: monaco.editor.ITextModel,
    { lineNumber: line, column }: monaco.Position,
    query: (project: ProjectData, path: string, position: Position) => Promise<T>,
  ) {
    const path = pathOf(model.uri);
    const setting = workspace.contents.get();
    if (!isSourceFile(path)) return undefined;
    try {
      const subject = Object.hasOwn(setting.files, path)
        ? (await workspace.peek({ path, target: playground.target }, line)).subject
        : { ...setting, path };
      return await query(projectOf(subject), subject.path, { line, column });
    } catch {
      // Verifying tells what is wrong; a hover has no room to.
      return undefined;
    }
  }

  const details = new WeakMap<object, () => ReturnType<typeof compiler.completionDetails>>();

  return [
    monaco.languages.registerHoverProvider('typescript', {
      async provideHover(model, position) {
        const hover = await ask(model, position, compiler.hover);
        return (
          hover && {
            range: toMonacoRange(hover.range),
            contents: [code(hover.signature), markdown(hover.docs)],
          }
        );
      },
    }),

    monaco.languages.registerCompletionItemProvider('typescript', {
      triggerCharacters: ['.', "'", '"', '/'],
      async provideCompletionItems(model, position) {
        const { typed = '', entries = [] } = (await ask(model, position, compiler.completions)) ?? {};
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
          details.set(item, () => ask(model, position, (...at) => compiler.completionDetails(...at, name)));
          return item;
        });
        return { suggestions };
      },
      async resolveCompletionItem(item) {
        const found = await details.get(item)?.();
        return found ? { ...item, detail: found.signature, documentation: markdown(found.docs) } : item;
      },
    }),

    monaco.languages.registerSignatureHelpProvider('typescript', {
      signatureHelpTriggerCharacters: ['(', ','],
      async provideSignatureHelp(model, position) {
        const help = await ask(model, position, compiler.signatureHelp);
        const signatures = help?.signatures.map(({ label, docs, parameters }) => ({
          label,
          documentation: markdown(docs),
          parameters: parameters.map((each) => ({ label: each.label, documentation: markdown(each.docs) })),
        }));
        return help && { value: { ...help, signatures: signatures! }, dispose() {} };
      },
    }),

    monaco.languages.registerDefinitionProvider('typescript', {
      async provideDefinition(model, position) {
        const { files } = workspace.contents.get();
        return (await ask(model, position, compiler.definitions))?.map((found) => {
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
