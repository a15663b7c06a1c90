import { createScanner, getNodeValue, parseTree, type Node, type ParseError } from 'jsonc-parser';
import { Problem } from '../problem.ts';
import { isPresent, nested, type Addition } from './addition.ts';

function treeOf(text: string) {
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (errors[0])
    throw new Problem(`it is not valid JSON at line ${text.slice(0, errors[0].offset).split('\n').length}`);
  return tree;
}

const indentAt = (text: string, offset: number) =>
  /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', offset) + 1))![0];

function isCommaNext(text: string, offset: number) {
  const scanner = createScanner(text, true);
  scanner.setPosition(offset);
  scanner.scan();
  return text[scanner.getTokenOffset()] === ',';
}

/**
 * Makes `value` the last member of an object or list, and only inserts characters. The parser's own `modify`
 * reformats the member before it, and parts that member from a comment on its line.
 */
function append(text: string, eol: string, parent: Node, key: string | undefined, value: unknown) {
  const close = parent.offset + parent.length - 1;
  const end = text.slice(0, close).trimEnd().length;
  const last = parent.children?.at(-1);
  const lastEnd = last ? last.offset + last.length : end;
  const hasTrailingComma = isCommaNext(text, lastEnd);
  const before = text.slice(0, lastEnd) + (last && !hasTrailingComma ? ',' : '') + text.slice(lastEnd, end);
  const member = (indent?: string) =>
    (key ? `"${key}": ` : '') + JSON.stringify(value, null, indent) + (hasTrailingComma ? ',' : '');

  const closesOnOwnLine = text.slice(end, close).includes('\n');
  if (last && !closesOnOwnLine) return `${before} ${member()}${text.slice(end)}`;

  const step = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const outer = indentAt(text, parent.offset);
  const lines = `\n${member(step)}`.replaceAll(
    '\n',
    eol + (last ? indentAt(text, last.offset) : outer + step),
  );
  return before + lines + (closesOnOwnLine ? text.slice(end) : eol + outer + text.slice(close));
}

/** Adds to JSON, which may have comments and trailing commas. */
export function addToJson(text: string, eol: string, addition: Addition): string {
  let parent = treeOf(text);
  if (!parent) return addToJson(`${text}${/[^\n]$/.test(text) ? eol : ''}{}${eol}`, eol, addition);
  if (isPresent(getNodeValue(parent), addition)) return text;
  const { keys, kind, value } = addition;
  for (const [depth, key] of keys.entries()) {
    // Of two members with one name, an agent reads the last.
    const child: Node | undefined = parent.children?.findLast(({ children }) => children?.[0]?.value === key)
      ?.children?.[1];
    if (!child)
      return append(text, eol, parent, key, nested(keys.slice(depth + 1), kind === 'hook' ? [value] : value));
    parent = child;
  }
  return append(text, eol, parent, undefined, value);
}
