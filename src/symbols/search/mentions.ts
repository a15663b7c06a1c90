import { clip, oneLine } from '../../core/text.ts';
import type { Manual } from '../manual/manual.ts';
import { codeIn, type Section } from '../manual/sections.ts';

const [TOLD_CHARS, AROUND_CHARS] = [500, 600];
const FENCED = /^\s*(```|~~~)[^]*?^\s*\1/gm;
/** A list item or a table's row that starts with a name and goes on to explain it. */
const DEFINITION = /^\s*(?:[-*+|]\s*)[*[`\s]*(?:[\w$]*\.)*([\w$]+)(?:\(.*?\)[*`]|[*`\]])(.{12,})/;

/** What a package's pages say about one name. */
export interface Mentions {
  /** The text of a section or list item that is about it. */
  told: string;
  /** The headings, sentences and comments near its other uses. */
  around: string;
  /** How many sections use it. */
  uses: number;
}

/** Markdown or a doc comment as the words that a person would read. */
export const proseOf = (text: string) =>
  oneLine(
    text
      .replace(FENCED, ' ')
      .replace(/!\[[^\]\n]*\]\([^)\n]*\)|\]\([^)\n]*\)|<\/?[a-z][^<>\n]*>|https?:\/\/\S+/g, ' ')
      .replace(/[`*[\]|#>]|-{3,}/g, ''),
  );

/** The names that a heading such as "`.pick()` and `.omit()`" or "chunk(array, size)" is about. */
export function namesInHeading(heading = '') {
  const quoted = [...heading.matchAll(/`([^`]+)`/g)].map(([, code]) => code!);
  return (quoted.length ? quoted : [proseOf(heading.replaceAll('#', '.'))])
    .flatMap((text) => text.replace(/[(<].*/, '').split(/[,/]/))
    .flatMap((text) => /^(?:new )?(?:[\w$]*[.#])*([\w$]+)$/.exec(text.trim())?.[1] ?? []);
}

const namesUsedIn = (code: string) =>
  [...code.matchAll(/(?<![\w$])([A-Za-z_$][\w$]*)(?=\()/g)].map(([name]) => name);
const namesQuotedIn = (text: string) =>
  [...text.matchAll(/`(?:[\w$]*\.)*([\w$]+)(?:\([^`]*)?`/g)].map(([, name]) => name!);

/** By name, what the README, the guides and the changelog say of it. */
export function mentionsIn({ reference, guides, changelog }: Manual) {
  const all = new Map<string, Mentions>();
  const of = (name: string) => all.get(name) ?? all.set(name, { told: '', around: '', uses: 0 }).get(name)!;
  const tell = (name: string, text: string) => void (of(name).told ||= clip(proseOf(text), TOLD_CHARS));
  function note(name: string, text: string) {
    const mentions = of(name);
    if (mentions.around.length < AROUND_CHARS && !mentions.around.includes(text))
      mentions.around += ` ${clip(text, 200)}`;
  }
  function noteSentences(text: string) {
    for (const sentence of text.split(/(?<=[.:])\s|\n\s*(?:\n|[-*|])/))
      for (const name of namesQuotedIn(sentence)) note(name, proseOf(sentence));
  }

  function read(section: Section) {
    const text = section.lines.join('\n').replace(FENCED, '\n');
    const heading = section.headings.at(-1);
    for (const name of namesInHeading(heading)) tell(name, text);
    for (const item of text.split(/\n(?=\s*[-*+|]|\s*\n)/)) {
      const [, name, explanation] = DEFINITION.exec(oneLine(item).slice(0, TOLD_CHARS)) ?? [];
      if (name) tell(name, explanation!);
    }
    noteSentences(text);
    const code = codeIn(section)
      .map((block) => block.code)
      .join('\n');
    for (const [, comment, line] of code.matchAll(/^[ \t]*\/\/ (.*)\n(.*)/gm))
      for (const name of namesUsedIn(line!)) note(name, comment!);
    for (const name of new Set([...namesUsedIn(code), ...namesQuotedIn(text)]))
      if (of(name).uses++ < 3) note(name, proseOf(heading ?? ''));
  }

  for (const section of [...reference, ...guides]) read(section);
  for (const { lines } of changelog) noteSentences(lines.join('\n'));
  return all;
}
