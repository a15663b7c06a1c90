import { readPastedCode } from '../pasted/code.ts';

export const isMarkdownFile = (path: string) => /\.(md|mdx|markdown)$/i.test(path);

export interface Block {
  /** Its first, from 1. */
  line: number;
  text: string;
}

/** The blocks of code to judge, and the first line of each that is not labelled as TypeScript or JavaScript. */
export function blocksIn(text: string) {
  const { pieces, isMarkdown, passedOver } = readPastedCode(text);
  const blocks = pieces.filter(
    ({ meta, text: code }) => isMarkdown && code.trim() && !/(^|\s)ignore(\s|$)/.test(meta),
  );
  return {
    blocks: blocks.map(({ start, text: code }): Block => ({ line: start + 1, text: code })),
    passedOver,
  };
}
