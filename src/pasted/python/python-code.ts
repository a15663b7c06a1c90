import { afterChanges, ANNOUNCES_OUTPUT, leadsIn, piecesIn, type PastedCode, type Piece } from '../code.ts';
import { fileNames } from '../file-names.ts';
import { isMarkdown as hasFences, languageOfBlock, languageOfCode } from '../language.ts';
import {
  fencedBlocks,
  normalized,
  possibleCommandsIn,
  proseAround,
  wholeBlock,
  type Block,
} from '../markdown.ts';
import {
  looksLikeRequirements,
  requirementsInCommand,
  requirementsInList,
  requirementsInScript,
  requirementsInToml,
  withLinesJoined,
} from './requirements.ts';
import { continuedLines, masked } from './statements.ts';

const NAMES = fileNames(String.raw`[\w./-]*\w\.(?:pyi?|txt|toml|json|ya?ml|csv|ini)`, '#');
const FIRST_PROMPT = /^[ \t]*(>>>( |$)|In \[\d*\]: )/;
const PROMPT = /^[ \t]*(>>>( |$)|In \[\d*\]: |\.\.\.:?( |$))/;
/** A notebook's own commands, such as `%matplotlib inline` or `!ls`. */
const MAGIC = /^(%%?|!)[a-z]/;
const CALL_OR_ASSIGNMENT = /^[ \t]*(\w+ = \S|[a-z_][\w.]*\(.*\)[ \t]*$)/m;

export interface PastedPython extends PastedCode {
  /**
   * By line, from 0: the indentation or the prompt that was taken from its start. Python, unlike TypeScript, cannot
   * be left in the columns where it was pasted.
   */
  margins: string[];
}

/** A transcript is read as what was typed. The prompt of a line that is output stays `undefined`. */
function promptsOf(lines: string[]) {
  const first = lines.find((line) => line.trim() && !line.trimStart().startsWith('#'));
  if (!FIRST_PROMPT.test(first ?? '')) return undefined;
  let isTyping = false;
  return lines.map((line) => {
    isTyping = FIRST_PROMPT.test(line) || (isTyping && PROMPT.test(line));
    return isTyping ? PROMPT.exec(line)![0] : undefined;
  });
}

/** The indentation that all statements share. */
function indentsOf(lines: string[]) {
  const continued = continuedLines(lines.join('\n'));
  const width = lines.reduce(
    (least, line, at) =>
      continued[at] || /^\s*(#|$)/.test(line) ? least : Math.min(least, line.search(/\S/)),
    Infinity,
  );
  return lines.map((line) => line.slice(0, Math.min(width, line.search(/\S|$/))));
}

/** A web page indents with no-break spaces, which Python takes only in a string or a comment. */
function withPlainSpaces(block: Block): Block {
  const code = block.lines.join('\n');
  if (!code.includes('\u00a0')) return block;
  const bare = masked(code);
  return {
    ...block,
    lines: code.replace(/\u00a0/g, (space, at) => (bare[at] === '"' ? space : ' ')).split('\n'),
  };
}

/** The block as plain Python. What is taken out of it goes into `margins` and `specs`. */
function cleaned(block: Block, margins: string[], specs: string[]): Block {
  const continued = continuedLines(block.lines.join('\n'));
  let command = '';
  const written = block.lines.map((line, at) => {
    if (!command && (continued[at] || !requirementsInCommand(line.replace(FIRST_PROMPT, '')))) return line;
    command += `${line.replace(FIRST_PROMPT, '')}\n`;
    if (line.endsWith('\\')) return '';
    specs.push(...requirementsInCommand(withLinesJoined(command).trimEnd())!);
    return (command = '');
  });
  const lines = (promptsOf(written) ?? indentsOf(written)).map((margin, at) => {
    margins[block.start + at] = margin ?? '';
    const line = margin === undefined ? '' : written[at]!.slice(margin.length);
    return MAGIC.test(line) && !continued[at] ? '' : line;
  });
  specs.push(...requirementsInScript(lines.join('\n')));
  return { ...block, lines };
}

function codeBlocksAmong(blocks: Block[], leadOf: (block: Block) => string) {
  const hasTypeScript = blocks.some((block) => languageOfBlock(block) === 'typescript');
  function isCode(block: Block) {
    const text = block.lines.join('\n');
    if (!/\.pyi?$/.test(NAMES.inComment(block.lines[0] ?? '') ?? '.py')) return false;
    // Models label what a program prints as Python too.
    const isOutput = block !== blocks[0] && ANNOUNCES_OUTPUT.test(leadOf(block));
    if (languageOfBlock(block) === 'python')
      return !isOutput || languageOfCode(text) === 'python' || /^[ \t]*(print\(|\w+ = )/m.test(text);
    return /^(|diff)$/.test(block.language) && !hasTypeScript && !isOutput && CALL_OR_ASSIGNMENT.test(text);
  }
  return blocks.some(isCode) ? blocks.filter(isCode) : blocks.filter(({ language }) => !language).slice(0, 1);
}

function requirementsOf({ name = '', language, text }: Piece) {
  if (language === 'toml') return requirementsInToml(text) ?? [];
  const isNamed = /(^|\/)requirements[\w-]*\.txt$/.test(name) || /^(pip-)?requirements/.test(language);
  const isList = /^(|te?xt|plain(text)?|pip|ini)$/.test(language) && looksLikeRequirements(text);
  return isList || (isNamed && !/sh$|^(shell|console)$/.test(language)) ? requirementsInList(text) : [];
}

/** Reads Python as people paste it: alone, after an install line, from a prompt, or in the fences of a chat answer. */
export function readPastedPython(pasted: string): PastedPython {
  const text = normalized(pasted);
  const lines = text.split('\n');
  const isMarkdown = hasFences(text);
  const all = isMarkdown ? fencedBlocks(text).map(afterChanges) : [wholeBlock(text)];
  const leadOf = leadsIn(lines);
  const chosen = isMarkdown ? codeBlocksAmong(all, leadOf) : all;

  const specs = possibleCommandsIn(withLinesJoined(proseAround(chosen, lines))).flatMap(
    (line) => requirementsInCommand(line) ?? [],
  );

  const margins: string[] = [];
  const split = (block: Block) => piecesIn(block, leadOf(block), NAMES);
  const pieces = chosen
    .flatMap((block) => split(cleaned(withPlainSpaces(block), margins, specs)))
    .filter((piece) => !isMarkdown || piece.text.trim())
    .map((piece) => ({
      ...piece,
      name: /\.pyi?$/.test(piece.name ?? '') ? piece.name : undefined,
      showsFailure: lines
        .slice(piece.start, piece.end)
        .some((line) =>
          /^\s*Traceback \(most|^\w+(\.\w+)*\.[A-Z]\w+: [A-Z]\w* \w|^[A-Z]\w*Error: /.test(line),
        ),
    }));
  const others = all.filter((block) => !chosen.includes(block)).flatMap(split);
  const data = others
    .filter(({ name, language }) => /^(json|ya?ml|csv|ini|toml)$/.test(language) && name?.endsWith(language))
    .map(({ name, text }) => [name!, text.replace(/^\s*#.*\n/, '')]);

  const code = Array<string>(lines.length).fill('');
  for (const { start, text } of pieces) text.split('\n').forEach((line, at) => (code[start + at] = line));
  return {
    code: code.join('\n'),
    pieces,
    data: Object.fromEntries(data),
    isMarkdown,
    passedOver: [],
    specs: [...new Set([...specs, ...others.flatMap(requirementsOf)])],
    margins,
  };
}
