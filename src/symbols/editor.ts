import ts from 'typescript';
import { readText } from '../packages/file-view.ts';
import type { FileAnalysis as Analysis } from './analyse.ts';
import { rangeOfSpan } from './positions.ts';
import { withoutImportPaths } from './print.ts';
import type { Position } from './project.ts';
import type { Rendition } from './renditions/rendition.ts';

const show = (parts: ts.SymbolDisplayPart[] | undefined) =>
  withoutImportPaths(ts.displayPartsToString(parts));

const inText = (rendition: Rendition, { start, length }: ts.TextSpan) =>
  rendition.rangeOf(start, start + length);

function docsWithTags(documentation: ts.SymbolDisplayPart[] | undefined, tags: ts.JSDocTagInfo[] = []) {
  const shown = tags.filter(({ name }) =>
    ['summary', 'description', 'deprecated', 'default', 'returns'].includes(name),
  );
  return [show(documentation), ...shown.map(({ name, text }) => `*@${name}* ${show(text)}`)]
    .filter(Boolean)
    .join('\n\n');
}

export function hover({ service, source, env, rendition }: Analysis, at: Position) {
  const info = service.getQuickInfoAtPosition(source.fileName, rendition.offsetAt(at));
  return (
    info && {
      range: inText(rendition, info.textSpan) ?? { ...at, endLine: at.line, endColumn: at.column },
      signature: env.relative(show(info.displayParts)),
      docs: docsWithTags(info.documentation, info.tags),
    }
  );
}

export function completions({ service, source, rendition }: Analysis, at: Position) {
  const offset = rendition.offsetAt(at);
  const found = service.getCompletionsAtPosition(source.fileName, offset, {});
  const typed = /[\w$]*$/.exec(source.text.slice(Math.max(0, offset - 100), offset))![0];
  return {
    typed,
    entries: (found?.entries ?? [])
      .filter(
        ({ kind, name }) =>
          kind !== ts.ScriptElementKind.warning && !/^(__(touchstone|VLS_|sveltets)|\$\$)/.test(name),
      )
      .map(({ name, kind, kindModifiers = '', sortText, replacementSpan }) => ({
        name,
        kind: String(kind),
        sortText,
        deprecated: kindModifiers.includes('deprecated'),
        range: replacementSpan && inText(rendition, replacementSpan),
      })),
  };
}

export function completionDetails({ service, source, rendition }: Analysis, at: Position, name: string) {
  const details = service.getCompletionEntryDetails(
    source.fileName,
    rendition.offsetAt(at),
    name,
    {},
    undefined,
    {},
    undefined,
  );
  return (
    details && {
      signature: show(details.displayParts),
      docs: docsWithTags(details.documentation, details.tags),
    }
  );
}

export function signatureHelp({ service, source, rendition }: Analysis, at: Position) {
  const help = service.getSignatureHelpItems(source.fileName, rendition.offsetAt(at), undefined);
  if (!help) return undefined;
  const signatures = help.items.map((item) => {
    const parameters = item.parameters.map((parameter) => ({
      label: show(parameter.displayParts),
      docs: show(parameter.documentation),
    }));
    const list = parameters.map(({ label }) => label).join(show(item.separatorDisplayParts));
    return {
      label: show(item.prefixDisplayParts) + list + show(item.suffixDisplayParts),
      docs: show(item.documentation),
      parameters,
    };
  });
  return { signatures, activeSignature: help.selectedItemIndex, activeParameter: help.argumentIndex };
}

export function definitions(
  { service, program, source, env, rendition, renditions }: Analysis,
  at: Position,
) {
  return (service.getDefinitionAtPosition(source.fileName, rendition.offsetAt(at)) ?? []).flatMap(
    ({ fileName, textSpan }) => {
      const target = program.getSourceFile(fileName);
      const own = renditions.get(env.relative(fileName));
      const range = own ? inText(own, textSpan) : target && rangeOfSpan(target, textSpan);
      // Text comes along only for files outside the workspace, which the editor does not hold.
      const text = readText(env.view, fileName);
      return range && (own || text) ? { path: own?.path ?? env.relative(fileName), range, text } : [];
    },
  );
}
