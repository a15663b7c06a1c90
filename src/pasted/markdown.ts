import { fromMarkdown } from 'mdast-util-from-markdown';

/** Lines `start` up to `end`, counted from 0, without the fences. */
export interface Block {
  language: string;
  /** What follows the language on the opening fence. */
  meta: string;
  start: number;
  end: number;
  /** The marks of a quote become spaces, so that columns stay. */
  lines: string[];
  /** The block without the indentation of its fence. */
  value: string;
  /** Where it lies in the text, fences included. */
  offsets: [number, number];
}

/** Chat answers indent fences and their contents freely, and put them inside HTML. These rules would lose such blocks. */
const LENIENT = { extensions: [{ disable: { null: ['codeIndented', 'htmlFlow', 'list'] } }] };
const BULLET_BEFORE_FENCE = /^[ \t>]*([-*+]|\d+[.)]) +(?=```|~~~)/gm;

type Node = ReturnType<typeof fromMarkdown>['children'][number];

const codeIn = (node: Node): Extract<Node, { type: 'code' }>[] =>
  node.type === 'code' ? [node] : node.type === 'blockquote' ? node.children.flatMap(codeIn) : [];

export const normalized = (text: string) => text.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');

/** Blanks comments and template literals, in which a fence or a command is only text. */
export const withoutQuotedLines = (text: string) =>
  text.replace(/^[ \t]*\/\*[^]*?\*\/|(?<=[=(,:\w][ \t]*)(?<!`)`(?!``)(?:\\[^]|[^\\`])*`/gm, (quoted) =>
    quoted.replace(/[^\n]/g, ' '),
  );

/** A text that has no fences, as one block. */
export function wholeBlock(text: string): Block {
  const lines = text.split('\n');
  return {
    language: '',
    meta: '',
    start: 0,
    end: lines.length,
    lines,
    value: text,
    offsets: [0, text.length],
  };
}

export function fencedBlocks(text: string): Block[] {
  if (!/```|~~~/.test(text)) return [];
  const written = text.split(/\r\n?|\n/);
  const tree = fromMarkdown(
    text.replace(BULLET_BEFORE_FENCE, (marks) => marks.replace(/[^>\s]/g, ' ')),
    LENIENT,
  );
  return tree.children.flatMap(codeIn).map(({ lang, meta, value, position }) => {
    const [, language = '', attached = ''] = /^([\w+-]*)(.*)/.exec(lang ?? '')!;
    const start = position!.start.line;
    const lines = value ? value.split(/\r\n?|\n/) : [];
    return {
      language: language.toLowerCase(),
      meta: `${attached} ${meta ?? ''}`.trim(),
      start,
      end: start + lines.length,
      lines: lines.map((line, at) => line.padStart(written[start + at]!.length)),
      value,
      offsets: [position!.start.offset!, position!.end.offset!],
    };
  });
}

/** The contents of the fenced blocks on their own lines, or all of a text that has none. */
export function withoutFences(pasted: string) {
  const text = normalized(pasted);
  const blocks = fencedBlocks(text);
  if (!blocks.length) return text;
  return blocks
    .map(
      ({ start, lines }, at) =>
        '\n'.repeat(start - Math.max((blocks[at - 1]?.end ?? 0) - 1, 0)) + lines.join('\n'),
    )
    .join('');
}

/** What stands between backticks on one line. */
export const codeSpansIn = (text: string): string[] => text.match(/(?<=`)[^`\n]+(?=`)/g) ?? [];

/** The text of `lines` with those of the blocks left blank. */
export function proseAround(blocks: Block[], lines: string[]) {
  const prose = [...lines];
  for (const { start, end } of blocks) prose.fill('', start, end);
  return prose.join('\n');
}

/** All that may be a command in some prose: each line without the marks of a quote, and each span of code. */
export const possibleCommandsIn = (prose: string) =>
  prose.split('\n').flatMap((line) => [line.replace(/^[\s>]+/, ''), ...codeSpansIn(line)]);
