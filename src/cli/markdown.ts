import { readPastedCode, type PastedCode } from '../pasted/code.ts';
import { languagesIn } from '../pasted/language.ts';
import { readPastedPython } from '../pasted/python/python-code.ts';

export const isMarkdownFile = (path: string) => /\.(md|mdx|markdown)$/i.test(path);

export interface Block {
  /** Its first line, from 1. */
  line: number;
  text: string;
  language?: 'python';
}

/** Whether a fence says `ignore`. The word counts only by itself, and not inside a title. */
const saysIgnore = (meta: string) =>
  meta
    .replace(/"[^"]*"|'[^']*'|\[[^\]]*\]/g, '""')
    .split(/\s+/)
    .includes('ignore');

const blocksOf = ({ pieces, isMarkdown }: PastedCode, language?: Block['language']) =>
  pieces
    .filter(({ meta, text }) => isMarkdown && text.trim() && !saysIgnore(meta))
    .map(({ start, text }): Block => ({ line: start + 1, text, language }));

/** The blocks of code to judge, and the first line of each that is not labelled as one of our languages. */
export function blocksIn(text: string, withPython = false) {
  const pasted = readPastedCode(text);
  const python =
    withPython && languagesIn(text).includes('python') ? blocksOf(readPastedPython(text), 'python') : [];
  const isPython = (line: number) => python.some((block) => block.line === line);
  return {
    blocks: [...blocksOf(pasted).filter(({ line }) => !isPython(line)), ...python].sort(
      (a, b) => a.line - b.line,
    ),
    passedOver: pasted.passedOver.filter((line) => !isPython(line)),
  };
}
