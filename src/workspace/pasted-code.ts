import { specsInCommand } from '../packages/wanted.ts';

const FENCE = /^\s*(`{3,}|~{3,})\s*([\w+-]*)[^`]*$/;
const CODE_LANGUAGE = /^([cm]?[jt]sx?|javascript|typescript|node|nodejs)$/i;
const LOOKS_LIKE_CODE = /^\s*(import|export|const|let|var|function|class|await|console\.)\b|\brequire\(/m;
const ANNOUNCES_OUTPUT = /\b(outputs?|prints?|logs|results?|you('ll| will| should)? (see|get))\b[^.]{0,30}$/i;
const NPM_SPECIFIER =
  /\b(from\s*|import\s*\(?\s*|require\(\s*)(['"])npm:((?:@[^/'"]+\/)?[^@/'"]+)(@[^/'"]+)?([^'"]*)\2/g;

/** Lines `start` up to `end`, from 0. */
interface Block {
  language: string;
  start: number;
  end: number;
}

export interface PastedCode {
  /** Everything stays on the line and in the column where it was pasted, so findings point into the original. */
  code: string;
  /** The code of each fenced block. */
  blocks: string[];
  /** Where each is, as lines from 0. */
  spans: { start: number; end: number }[];
  /** What its install lines and `npm:` specifiers ask for. */
  specs: string[];
}

/** Blanks comments and template literals, in which a fence or a command is only text. */
const withoutQuotedLines = (text: string) =>
  text.replace(/^[ \t]*\/\*[^]*?\*\/|(?<=[=(,:\w][ \t]*)(?<!`)`(?!``)(?:\\[^]|[^\\`])*`/gm, (quoted) =>
    quoted.replace(/[^\n]/g, ' '),
  );

const isInStringOrComment = (before: string) =>
  /['"`]|\/\//.test(before.replace(/(['"`])(?:\\.|[^\\])*?\1/g, ''));

function fencedBlocks(lines: string[]) {
  const blocks: Block[] = [];
  let opening: string | undefined;
  for (const [at, line] of lines.entries()) {
    const [, fence, language = ''] = FENCE.exec(line) ?? [];
    if (!fence) continue;
    if (!opening) {
      opening = fence;
      blocks.push({ language, start: at + 1, end: lines.length });
    } else if (fence.startsWith(opening) && !language) {
      opening = undefined;
      blocks.at(-1)!.end = at;
    }
  }
  return blocks;
}

function codeBlocksAmong(blocks: Block[], lines: string[]) {
  const unlabelled = blocks.filter(({ language }) => !language);
  // Models label what a program prints as JavaScript too.
  const isOutput = (block: Block) =>
    block !== blocks[0] &&
    ANNOUNCES_OUTPUT.test(lines.slice(0, block.start - 1).findLast((line) => line.trim()) ?? '');
  const isCode = (block: Block) =>
    LOOKS_LIKE_CODE.test(lines.slice(block.start, block.end).join('\n'))
      ? !block.language || CODE_LANGUAGE.test(block.language)
      : CODE_LANGUAGE.test(block.language) && !isOutput(block);
  return blocks.some(isCode) ? blocks.filter(isCode) : unlabelled.slice(0, 1);
}

/** Reads code as people paste it: alone, after an install line, or in the fences of a whole chat answer. */
export function readPastedCode(pasted: string): PastedCode {
  const text = pasted.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');
  const [lines, bare] = [text.split('\n'), withoutQuotedLines(text).split('\n')];
  const fenced = bare.some((line) => FENCE.test(line));
  const blocks = fenced
    ? codeBlocksAmong(fencedBlocks(lines), lines)
    : [{ language: '', start: 0, end: lines.length }];

  const specs: string[] = [];
  const importedIn = new Map<string, Block>();
  const kept = lines.map((line, at) => {
    const block = blocks.find(({ start, end }) => at >= start && at < end);
    const commands = block ? [bare[at]!] : [line, ...(line.match(/(?<=`)[^`]+(?=`)/g) ?? [])];
    const named = commands.map(specsInCommand).filter((found) => found !== undefined);
    specs.push(...named.flat());
    if (!block || named.length) return '';
    // Each block of an answer tends to repeat the imports of the one before.
    if (/^\s*import\b.*['"];?\s*$|=\s*require\(.*\);?\s*$/.test(line) && !/^\s/.test(line)) {
      if ((importedIn.get(line) ?? block) !== block) return '';
      importedIn.set(line, block);
    }
    return line.replace(NPM_SPECIFIER, (whole, lead, quote, name, range = '', subpath, column: number) => {
      if (!bare[at]!.trim() || isInStringOrComment(line.slice(0, column))) return whole;
      specs.push(name + range);
      return `${lead}${quote}${name}${subpath}${quote}`.padEnd(whole.length);
    });
  });
  return {
    code: kept.join('\n'),
    blocks: blocks.map(({ start, end }) => kept.slice(start, end).join('\n')),
    spans: blocks.map(({ start, end }) => ({ start, end })),
    specs: [...new Set(specs)],
  };
}
