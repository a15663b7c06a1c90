import ts from 'typescript';
import { nodeAt } from '../../symbols/positions.ts';
import { deprecationNote, deprecationOf, resolveAlias } from '../../symbols/symbol-facts.ts';
import { cluesInNote } from '../fixes/clues.ts';
import { accessAt } from './access.ts';
import { importOf } from './bindings.ts';
import { callOf } from './candidates.ts';
import type { Candidate, Checked, Draft } from './draft.ts';
import { replacementsForImport } from './imports.ts';
import { replacementsForMember } from './member-candidates.ts';

/** What the compiler reports for a deprecated symbol, and for a deprecated overload. */
const DEPRECATED = [6385, 6387];

function noteFor({ checker }: Checked, name: ts.Node) {
  const call = callOf(
    ts.isPropertyAccessExpression(name.parent) && name.parent.name === name ? name.parent : name,
  );
  const overload = call && checker.getResolvedSignature(call)?.declaration;
  const symbol = checker.getSymbolAtLocation(name);
  return (
    (overload && deprecationNote(overload)) ??
    (symbol &&
      (deprecationOf(checker, symbol) ??
        resolveAlias(checker, symbol).declarations?.map(deprecationNote).find(Boolean))) ??
    ''
  );
}

function replacements(checked: Checked, name: ts.Node, note: string): Candidate[] {
  const binding = importOf(checked, ts.isImportSpecifier(name.parent) ? name.parent.name : name);
  const element = binding?.local.parent;
  const access = accessAt(checked, name);
  const found =
    element && ts.isImportSpecifier(element)
      ? replacementsForImport(checked, element, binding.specifier, cluesInNote(note))
      : access
        ? replacementsForMember(checked, access, cluesInNote(note))
        : [];
  const current = found.filter(
    ({ name: path, symbol, checker = checked.checker }) =>
      path !== name.getText() && symbol && deprecationOf(checker, symbol) === undefined,
  );
  const noted = current.filter(({ reason }) => reason === 'note');
  return noted.length ? noted : current.filter(({ score }) => score > 0.75);
}

/** One finding for each deprecated name, at its first use. */
export function checkDeprecations(checked: Checked): Draft[] {
  const { service, source, rendition } = checked;
  const drafts = new Map<string, Draft>();
  for (const { code, start } of service.getSuggestionDiagnostics(source.fileName)) {
    if (!DEPRECATED.includes(code) || rendition.writtenAt(start) === undefined) continue;
    const node = nodeAt(source, start);
    const symbol = node.getText();
    const note = noteFor(checked, node);
    if (drafts.has(symbol) && !ts.isImportSpecifier(drafts.get(symbol)!.node.parent)) continue;
    drafts.set(symbol, {
      kind: 'deprecated',
      node,
      symbol,
      detail: note,
      candidates: () => replacements(checked, node, note),
    });
  }
  return [...drafts.values()];
}
