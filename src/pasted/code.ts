import { applyChanges } from '../core/text.ts';
import { isDataFile, TYPESCRIPT_NAMES, type FileNames } from './file-names.ts';
import { specifiersAt } from './imports.ts';
import { COMPONENT_LABEL, languageOfBlock, TYPESCRIPT_LABEL } from './language.ts';
import {
  fencedBlocks,
  normalized,
  possibleCommandsIn,
  proseAround,
  wholeBlock,
  withoutQuotedLines,
  type Block,
} from './markdown.ts';
import { legacyFlagIn, specsInCommand } from './package-specs.ts';

/** A declaration, or a line that starts with a call. */
const LOOKS_LIKE_CODE =
  /^\s*(import|export|const|let|var|function|class|await|console\.)\b|\brequire\(|^\s*[a-z_$][\w$]*\(|^\s*[\w$]+(\.[\w$]+)+\(/m;
const PROSE_OR_DATA = /^(json[c5l]?|ya?ml|toml|(ba|z)?sh|shell|console|powershell|s?css|sql|diff)$/;
export const ANNOUNCES_OUTPUT =
  /\b(outputs?|prints?|logs|results?|you('ll| will| should)? (see|get))\b[^.]{0,30}$/i;
/** A line of a diff that is no part of the code that the diff leaves. */
export const DROPPED_BY_DIFF = /^(-|\+\+\+|@@|diff |index )/;
const NPM_SPECIFIER = /^npm:((?:@[^/]+\/)?[^@/]+)(@[^/]+)?(.*)$/;
const WHOLE_IMPORT = /^(import\b.*['"]|\S.*=\s*require\(.*\));?\s*$/;
const OFFERS_ALTERNATIVE =
  /^[\W\d]*(or|alternatively|(option|approach|method|alternative) +#?[A-Z\d]|another (way|option|approach))\b/i;

/** A block of code, or the part of one that stands under a file's name. It is on lines `start` up to `end`, from 0. */
export interface Piece {
  start: number;
  end: number;
  text: string;
  language: string;
  /** What follows the language on its fence. */
  meta: string;
  /** The file that the text says it is. */
  name?: string;
  /** The text offers it in place of the block before. */
  isAlternative?: boolean;
  /** It is a transcript that shows a traceback, so its code is meant to fail. */
  showsFailure?: boolean;
}

export interface PastedCode {
  /** Everything stays on the line and in the column where it was pasted, so findings point into the original. */
  code: string;
  pieces: Piece[];
  /** The JSON, style and other files that it shows under their names. */
  data: Record<string, string>;
  isMarkdown: boolean;
  /** The first lines, from 1, of blocks that look like code and are labelled as something else. */
  passedOver: number[];
  /** What its install lines and `npm:` specifiers ask for. */
  specs: string[];
  /** What its install lines say of `--legacy-peer-deps`, if anything. */
  legacyPeerDeps?: boolean;
}

/** A diff is read as the code that it leaves. */
export function afterChanges(block: Block): Block {
  if (block.language !== 'diff') return block;
  const indent = Math.min(...block.lines.map((line) => line.search(/\S|$/) + (line.trim() ? 0 : 1000)));
  const lines = block.lines.map((line) =>
    DROPPED_BY_DIFF.test(line.slice(indent)) ? '' : line.replace(/^(\s*)\+/, '$1 '),
  );
  return { ...block, lines };
}

/** A transcript of Node's prompt is read as what was typed there. */
function withoutPrompts(block: Block): Block {
  if (
    !block.lines
      .find((line) => line.trim())
      ?.trimStart()
      .startsWith('> ')
  )
    return block;
  const lines = block.lines.map((line) =>
    /^\s*(>|\.\.\.) /.test(line) ? line.replace(/>|\.\.\./, (mark) => ' '.repeat(mark.length)) : '',
  );
  return { ...block, lines };
}

function codeBlocksAmong(blocks: Block[], leadOf: (block: Block) => string) {
  // Models label what a program prints as JavaScript too.
  const isOutput = (block: Block) => block !== blocks[0] && ANNOUNCES_OUTPUT.test(leadOf(block));
  function isCode(block: Block) {
    const { language, lines } = block;
    if (COMPONENT_LABEL.test(language)) return /^\s*[<{]|^\s*import\b/m.test(block.value);
    if (language === 'html') return /^<script setup\b|^<template>[^]*^<script/m.test(block.value);
    return LOOKS_LIKE_CODE.test(lines.join('\n'))
      ? !language || language === 'diff' || TYPESCRIPT_LABEL.test(language)
      : TYPESCRIPT_LABEL.test(language) && !isOutput(block);
  }
  return blocks.some(isCode) ? blocks.filter(isCode) : blocks.filter(({ language }) => !language).slice(0, 1);
}

/** One piece for each line of the block that names a file. */
export function piecesIn(block: Block, lead: string, names: FileNames): Piece[] {
  const { start, lines, language, meta } = block;
  const margin = lines.find((line) => line.trim())?.search(/\S/) ?? 0;
  const named = lines.flatMap((line, at) => (line.search(/\S/) <= margin && names.inComment(line) ? at : []));
  const opensWithName = named.length > 0 && !lines.slice(0, named[0]).join('').trim();
  const starts = opensWithName ? [0, ...named.slice(1)] : [0, ...named];
  return starts.map((from, at) => {
    const own = lines.slice(from, starts[at + 1]);
    const comment = at > 0 ? lines[from] : opensWithName ? lines[named[0]!] : undefined;
    return {
      start: start + from,
      end: start + from + own.length,
      text: own.join('\n'),
      language,
      meta,
      name: comment ? names.inComment(comment) : names.ofBlock(block, lead),
      isAlternative: at === 0 && OFFERS_ALTERNATIVE.test(lead),
    };
  });
}

/** The block as plain code, with its install lines and `npm:` prefixes taken out into `specs` and `commands`. */
function withoutInstalls(block: Block, specs: string[], commands: string[]): Block {
  const bare = withoutQuotedLines(block.lines.join('\n')).split('\n');
  const code = block.lines
    .map((line, at) => {
      const named = specsInCommand(bare[at]!);
      specs.push(...(named ?? []));
      if (named) commands.push(line);
      return named ? '' : line;
    })
    .join('\n');
  const changes = [...(code.includes('npm:') ? specifiersAt(code) : [])].flatMap(({ text, start }) => {
    const [, name, range = '', subpath] = NPM_SPECIFIER.exec(text) ?? [];
    if (!name) return [];
    specs.push(name + range);
    const end = start + text.length + 2;
    return { start, end, text: `${code[start]}${name}${subpath}${code[start]}`.padEnd(end - start) };
  });
  return { ...block, lines: applyChanges(code, changes).split('\n') };
}

/** All pieces as one text of `length` lines. Each block of an answer tends to repeat the imports of the one before. */
function joined(pieces: Piece[], length: number) {
  const lines = Array<string>(length).fill('');
  for (const { start, text } of pieces) {
    const earlier = new Set(lines.slice(0, start).filter((line) => WHOLE_IMPORT.test(line)));
    text.split('\n').forEach((line, at) => (lines[start + at] = earlier.has(line) ? '' : line));
  }
  return lines.join('\n');
}

/** Gives the last line of text before a block. */
export const leadsIn = (lines: string[]) => (block: Block) =>
  lines.slice(Math.max(block.start - 4, 0), Math.max(block.start - 1, 0)).findLast((line) => line.trim()) ??
  '';

/** Reads code as people paste it: alone, after an install line, or in the fences of a whole chat answer. */
export function readPastedCode(pasted: string): PastedCode {
  const text = normalized(pasted);
  const lines = text.split('\n');
  const isMarkdown = fencedBlocks(withoutQuotedLines(text)).length > 0;
  const all = isMarkdown
    ? fencedBlocks(text)
        .filter((block) => languageOfBlock(block) !== 'python')
        .map(afterChanges)
    : [wholeBlock(text)];
  const leadOf = leadsIn(lines);
  const chosen = isMarkdown ? codeBlocksAmong(all, leadOf) : all;

  const commands = possibleCommandsIn(proseAround(chosen, lines)).filter((line) => specsInCommand(line));
  const specs = commands.flatMap((command) => specsInCommand(command)!);

  const split = (block: Block) => piecesIn(block, leadOf(block), TYPESCRIPT_NAMES);
  const inCode = chosen.flatMap((block) => split(withoutInstalls(withoutPrompts(block), specs, commands)));
  const isData = ({ name = '', text }: Piece) => isDataFile(name) && !LOOKS_LIKE_CODE.test(text);
  const pieces = inCode
    .filter((piece) => !isData(piece))
    .map((piece) => (isDataFile(piece.name ?? '') ? { ...piece, name: undefined } : piece));
  const others = all.filter((block) => !chosen.includes(block));
  const data = [
    ...inCode,
    ...others.filter(({ language }) => /^(jsonc?|s?css)$/.test(language)).flatMap(split),
  ]
    .filter(isData)
    .map(({ name, text }) => [name!, text.replace(/^\s*\/\/.*/, '')]);

  return {
    code: joined(pieces, lines.length),
    pieces,
    data: Object.fromEntries(data),
    isMarkdown,
    passedOver: others
      .filter(({ language, value }) => !PROSE_OR_DATA.test(language) && LOOKS_LIKE_CODE.test(value))
      .map(({ start }) => start + 1),
    specs: [...new Set(specs)],
    legacyPeerDeps: legacyFlagIn(commands.join('\n')),
  };
}
