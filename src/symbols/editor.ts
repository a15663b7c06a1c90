import ts from 'typescript';
import { readText } from '../packages/file-view.ts';
import type { Analysis } from './environment.ts';
import { offsetOf, rangeOfSpan } from './positions.ts';
import { withoutImportPaths } from './print.ts';
import type { Position } from './project.ts';

const show = (parts: ts.SymbolDisplayPart[] | undefined) =>
  withoutImportPaths(ts.displayPartsToString(parts));

function docsWithTags(documentation: ts.SymbolDisplayPart[] | undefined, tags: ts.JSDocTagInfo[] = []) {
  const shown = tags.filter(({ name }) =>
    ['summary', 'description', 'deprecated', 'default', 'returns'].includes(name),
  );
  return [show(documentation), ...shown.map(({ name, text }) => `*@${name}* ${show(text)}`)]
    .filter(Boolean)
    .join('\n\n');
}

export function hover({ service, source, env }: Analysis, at: Position) {
  const info = service.getQuickInfoAtPosition(source.fileName, offsetOf(source, at));
  return (
    info && {
      range: rangeOfSpan(source, info.textSpan),
      signature: env.relative(show(info.displayParts)),
      docs: docsWithTags(info.documentation, info.tags),
    }
  );
}

export function completions({ service, source }: Analysis, at: Position) {
  const offset = offsetOf(source, at);
  const found = service.getCompletionsAtPosition(source.fileName, offset, {});
  const typed = /[\w$]*$/.exec(source.text.slice(Math.max(0, offset - 100), offset))![0];
  return {
    typed,
    entries: (found?.entries ?? [])
      .filter(({ kind, name }) => kind !== ts.ScriptElementKind.warning && !name.startsWith('__touchstone'))
      .map(({ name, kind, kindModifiers = '', sortText, replacementSpan }) => ({
        name,
        kind: String(kind),
        sortText,
        deprecated: kindModifiers.includes('deprecated'),
        range: replacementSpan && rangeOfSpan(source, replacementSpan),
      })),
  };
}

export function completionDetails({ service, source }: Analysis, at: Position, name: string) {
  const details = service.getCompletionEntryDetails(
    source.fileName,
    offsetOf(source, at),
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

export function signatureHelp({ service, source }: Analysis, at: Position) {
  const help = service.getSignatureHelpItems(source.fileName, offsetOf(source, at), undefined);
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

export function definitions({ service, program, source, env }: Analysis, at: Position) {
  return (service.getDefinitionAtPosition(source.fileName, offsetOf(source, at)) ?? []).flatMap(
    ({ fileName, textSpan }) => {
      const target = program.getSourceFile(fileName);
      // Text comes along only for files outside the workspace, which the editor does not hold.
      return target
        ? {
            path: env.relative(fileName),
            range: rangeOfSpan(target, textSpan),
            text: readText(env.view, fileName),
          }
        : [];
    },
  );
}
