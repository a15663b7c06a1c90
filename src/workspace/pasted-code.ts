import { specsInCommand } from '../packages/wanted.ts';

const FENCE = /^\s*(`{3,}|~{3,})\s*([\w+-]*)[^`]*$/;
const CODE_LANGUAGE = /^([cm]?[jt]sx?|javascript|typescript|node|nodejs)$/i;
/** A declaration, or a line that starts with a call. */
const LOOKS_LIKE_CODE =
  /^\s*(import|export|const|let|var|function|class|await|console\.)\b|\brequire\(|^\s*[a-z_$][\w$]*\(|^\s*[\w$]+(\.[\w$]+)+\(/m;
const PROSE_OR_DATA = /^(json[c5l]?|ya?ml|toml|(ba|z)?sh|shell|console|powershell|css|sql|diff)$/i;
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
  /** The first lines, from 1, of blocks that look like code and are labelled as something else. */
  passedOver: number[];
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

/** A fence may stand in a quote or open on a bullet. Those marks become spaces, so that columns stay. */
function withoutQuoteMarks(text: string) {
  const blank = (marks: string) => marks.replace(/\S/g, ' ');
  return text
    .replace(/(^[ \t]*>.*\n?)+/gm, (quote) =>
      /^[ \t>]*(```|~~~)/m.test(quote) ? quote.replace(/^[ \t>]+/gm, blank) : quote,
    )
    .replace(/^[ \t]*([-*+]|\d+[.)]) +(?=(```|~~~)[\w+-]* *$)/gm, blank);
}

/** Reads code as people paste it: alone, after an install line, or in the fences of a whole chat answer. */
export function readPastedCode(pasted: string): PastedCode {
  const clean = pasted.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');
  const fenced = withoutQuoteMarks(withoutQuotedLines(clean))
    .split('\n')
    .some((line) => FENCE.test(line));
  const text = fenced ? withoutQuoteMarks(clean) : clean;
  const [lines, bare] = [text.split('\n'), withoutQuotedLines(text).split('\n')];
  const all = fenced ? fencedBlocks(lines) : [];
  const blocks = fenced ? codeBlocksAmong(all, lines) : [{ language: '', start: 0, end: lines.length }];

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
    passedOver: all
      .filter((block) => !blocks.includes(block) && !PROSE_OR_DATA.test(block.language))
      .filter(({ start, end }) => LOOKS_LIKE_CODE.test(lines.slice(start, end).join('\n')))
      .map(({ start }) => start + 1),
    specs: [...new Set(specs)],
  };
}
