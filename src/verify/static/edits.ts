import ts from 'typescript';
import { isIdentifier } from '../../core/text.ts';
import { localNameFor } from '../../symbols/import-line.ts';
import { importOf, usesOf } from './bindings.ts';
import { replace, type Change, type Checked } from './draft.ts';

const quoted = (like: ts.Node, text: string) => `${like.getText()[0]}${text}${like.getText()[0]}`;

export const changeSpecifier = (literal: ts.StringLiteralLike, specifier: string) =>
  replace(literal, quoted(literal, specifier));

const isTaken = ({ nodes }: Checked, name: string) =>
  nodes.some(
    (node) =>
      ts.isIdentifier(node) &&
      node.text === name &&
      !(ts.isPropertyAccessExpression(node.parent) && node.parent.name === node),
  );

const renameUses = (checked: Checked, local: ts.Identifier, text: string) =>
  usesOf(checked, local).map((use) =>
    replace(use, ts.isShorthandPropertyAssignment(use.parent) ? `${use.text}: ${text}` : text),
  );

function insertImport({ source }: Checked, what: string, specifier: string): Change {
  const first = source.statements.find(ts.isImportDeclaration);
  const at = first?.getStart() ?? source.statements[0]!.getStart();
  return {
    start: at,
    end: at,
    text: `import ${what} from ${first ? quoted(first.moduleSpecifier, specifier) : JSON.stringify(specifier)};\n`,
  };
}

/** How to write the dotted `path` of a module's exports in this file, with the import that it needs. */
export function reference(
  checked: Checked,
  specifier: string,
  path: string,
): { text: string; changes: Change[] } {
  const [first, ...rest] = path.split('.') as [string, ...string[]];
  const written = (head: string, changes: Change[] = []) => ({ text: [head, ...rest].join('.'), changes });
  const imports = checked.source.statements.filter(ts.isImportDeclaration);
  for (const { importClause: clause, moduleSpecifier } of imports) {
    if (!clause || clause.isTypeOnly || (moduleSpecifier as ts.StringLiteral).text !== specifier) continue;
    const { name, namedBindings: named } = clause;
    if (first === 'default' && name) return written(name.text);
    if (named && ts.isNamespaceImport(named)) return written(`${named.name.text}.${first}`);
    const present = named?.elements.find((element) => (element.propertyName ?? element.name).text === first);
    if (present) return written(present.name.text);
    const last = named?.elements.at(-1);
    if (last && first !== 'default' && !isTaken(checked, first))
      return written(first, [{ start: last.end, end: last.end, text: `, ${first}` }]);
  }
  const wanted = first === 'default' ? localNameFor(specifier) : first;
  const local = isTaken(checked, wanted) ? `${wanted}2` : wanted;
  const what = first === 'default' ? local : `{ ${local === first ? first : `${first} as ${local}`} }`;
  return written(local, [insertImport(checked, what, specifier)]);
}

function removeElement(element: ts.ImportSpecifier): Change {
  const { elements } = element.parent;
  const at = elements.indexOf(element);
  const [before, after] = [elements[at - 1], elements[at + 1]];
  if (after) return { start: element.getStart(), end: after.getStart(), text: '' };
  if (before) return { start: before.end, end: element.end, text: '' };
  const clause = element.parent.parent;
  if (clause.name) return { start: clause.name.end, end: clause.end, text: '' };
  const lineEnd = /^\r?\n/.exec(element.getSourceFile().text.slice(clause.parent.end, clause.parent.end + 2));
  return { start: clause.parent.getStart(), end: clause.parent.end + (lineEnd?.[0].length ?? 0), text: '' };
}

/** Makes a named import, and every use of it, mean `path` of `specifier`. */
export function retargetImport(
  checked: Checked,
  element: ts.ImportSpecifier,
  specifier: string,
  path: string,
): Change[] {
  const own = (element.parent.parent.parent.moduleSpecifier as ts.StringLiteral).text === specifier;
  if (own && path !== 'default' && isIdentifier(path) && (element.propertyName || !isTaken(checked, path)))
    return element.propertyName
      ? [replace(element.propertyName, path)]
      : [replace(element.name, path), ...renameUses(checked, element.name, path)];
  if (path === 'default' || path === element.name.text) {
    const what = path === 'default' ? element.name.text : `{ ${path} }`;
    return [insertImport(checked, what, specifier), removeElement(element)];
  }
  const { text, changes } = reference(checked, specifier, path);
  const appended = changes.find((change) => change.start === element.end);
  const imports = appended
    ? [replace(element, appended.text.slice(', '.length))]
    : [...changes, removeElement(element)];
  return [...imports, ...renameUses(checked, element.name, text)];
}

/** Makes a default or namespace import take the export `name`, or everything for `*`. */
export function changeImportForm(checked: Checked, local: ts.Identifier, name: string): Change[] {
  const clause = importOf(checked, local)?.declaration?.importClause;
  if (!clause) return [];
  const what =
    name === 'default'
      ? local.text
      : name === '*'
        ? `* as ${local.text}`
        : `{ ${name === local.text ? name : `${name} as ${local.text}`} }`;
  if (!clause.name || !clause.namedBindings) return [replace(clause, what)];
  const kept = local === clause.name ? clause.namedBindings : clause.name;
  return [
    insertImport(checked, what, (clause.parent.moduleSpecifier as ts.StringLiteral).text),
    replace(clause, kept.getText()),
  ];
}

export function renameProperty(name: ts.Node, to: string) {
  const key = isIdentifier(to) && !ts.isStringLiteralLike(name) ? to : JSON.stringify(to);
  const { parent } = name;
  const shorthand =
    ts.isShorthandPropertyAssignment(parent) || (ts.isBindingElement(parent) && !parent.propertyName);
  return replace(name, shorthand ? `${key}: ${name.getText()}` : key);
}
