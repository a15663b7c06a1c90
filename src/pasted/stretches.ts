import { fromMarkdown } from 'mdast-util-from-markdown';
import { fencedBlocks, normalized } from './markdown.ts';

/** A part of a chat answer that may be code. Its lines count from 1, both ends included. */
export interface Stretch {
  line: number;
  endLine: number;
  text: string;
  /** `prose` is a call, a dotted name or an import that stands in a sentence with no marks around it. */
  form: 'fenced' | 'indented' | 'inline' | 'prose';
  language?: string;
}

const NAME = String.raw`[A-Za-z_$][\w$]*`;
const CALL = String.raw`\([^()\n]*\)?`;
/** An import, a dotted name, or a call that is neither a plural such as "file(s)" nor an order such as "O(n)". */
const CODE_IN_PROSE = new RegExp(
  [
    String.raw`\bimport\b.*\bfrom\s*['"].*?['"]`,
    String.raw`(?<![\w$])${NAME}(?:${CALL})?(?:\.${NAME}(?:${CALL})?)+`,
    String.raw`(?<![\w$])(?!O\()${NAME}(?!\(e?s\))${CALL}`,
  ].join('|'),
  'g',
);

const HTML_CODE = /(?:<\/?(?:code|pre|tt|kbd)\b[^>\n]*>)+/g;

type Node = ReturnType<typeof fromMarkdown>['children'][number];

function* stretchesUnder(node: Node): Generator<Stretch> {
  const { start, end } = node.position!;
  const place = { line: start.line, endLine: end.line };
  if (node.type === 'code') yield { ...place, text: node.value, form: 'indented' };
  else if (node.type === 'inlineCode') yield { ...place, text: node.value, form: 'inline' };
  else if ('children' in node) for (const child of node.children) yield* stretchesUnder(child);
  else if ('value' in node)
    for (const [at, words] of node.value.split('\n').entries())
      for (const [text] of words.matchAll(CODE_IN_PROSE))
        yield { line: start.line + at, endLine: start.line + at, text, form: 'prose' };
}

/** Everything in a chat answer that may be code, whatever it is labelled, in the order of the text. */
export function stretchesIn(answer: string): Stretch[] {
  const text = normalized(answer);
  const blocks = fencedBlocks(text);
  const fenced = blocks
    .filter(({ value }) => value.trim())
    .map(({ start, end, value, language }): Stretch => ({
      line: start + 1,
      endLine: end,
      text: value,
      form: 'fenced',
      language,
    }));
  const rest = blocks.reduce(
    (left, { offsets: [from, to] }) =>
      left.slice(0, from) + left.slice(from, to).replace(/./g, ' ') + left.slice(to),
    text,
  );
  return [
    ...fenced,
    ...fromMarkdown(rest.replace(HTML_CODE, '`')).children.flatMap((node) => [...stretchesUnder(node)]),
  ].sort((a, b) => a.line - b.line);
}
