import { oneLine, wholeWord } from '../../core/text.ts';
import { isDeclarationFile, isJavaScriptFile } from '../../packages/archive.ts';
import { readText } from '../../packages/file-view.ts';
import type { Environment } from '../environment.ts';
import { familyOf } from './family.ts';
import { manualOf } from './manual.ts';
import type { Section } from './sections.ts';

/** A package's own words. They are shown as text, and never decide a verdict. */
export interface Passage {
  text: string;
  /** With the package's name in front. */
  file: string;
  /** The release that it tells of, or else the one that it is from. */
  version: string;
}

const MAX_PASSAGES = 40;
const MAX_SOURCE_CHARS = 12_000_000;
export const TELLS_OF_CHANGE =
  /renam|replac|remov|deprecat|migrat|moved|instead|no longer|favou?r|formerly|previously|supersed|dropped|breaking|\bnow\b|\s(->|→|⇒|=>)\s/i;
const STARTS_ITEM = /^\s*([-*+|]|\d+\.|```)\s*|^\s*$/;

/** Without the links, commit hashes and thanks that changelogs are full of. */
export const plainly = (markdown: string) =>
  oneLine(
    markdown
      .replace(/!?\[([^\]]*)\]\([^)]*\)/g, '$1')
      .replace(/https?:\/\/\S+|\*\*|Thanks @[\w-]+!( -)?/g, '')
      .replace(/\(?`?(#\d+|\b(?=\w*\d)[\da-f]{7,40}\b)`?\)?[:,]?/g, ''),
  )
    .replace(/^([-*+>]|\/\/|\/?\*+)\s*/, '')
    .trim();

/** An everyday word such as `count` is the API's only where it is written as code. */
function mentionOf(name: string) {
  const word = wholeWord(name).source;
  return /[a-z\d][A-Z]|\w_\w|[A-Z]{2}[a-z]/.test(name)
    ? new RegExp(word)
    : new RegExp(`[\`'"<.#]${word}|${word}[(\`]`);
}

/** The item or the paragraph that has line `at`, or for a removed line of a diff, that line and what it became. */
function itemAt(lines: string[], at: number, isInDiff: boolean) {
  if (isInDiff) {
    const added = lines.slice(at + 1, at + 8).filter((line) => line.startsWith('+'));
    const quoted = (line: string) => `\`${line.slice(1).trim()}\``;
    return lines[at]!.startsWith('-') && added.length
      ? `${quoted(lines[at]!)} → ${added.slice(0, 2).map(quoted).join(' ')}`
      : '';
  }
  let [first, last] = [at, at];
  while (first > at - 2 && first > 0 && !STARTS_ITEM.test(lines[first]!) && lines[first - 1]!.trim()) first--;
  while (last < at + 2 && !STARTS_ITEM.test(lines[last + 1] ?? '')) last++;
  return lines.slice(first, last + 1).join(' ');
}

function* itemsAbout({ headings, lines }: Section, name: string, isGuide: boolean) {
  const mention = mentionOf(name);
  if (mention.test(headings.at(-1) ?? ''))
    yield `${headings.at(-1)}: ${lines.find((line) => line.trim()) ?? ''}`;
  let fence: string | undefined;
  for (const [at, line] of lines.entries()) {
    const opening = /^\s*```(\w*)/.exec(line);
    if (opening) fence = fence === undefined ? opening[1] : undefined;
    if (!line.includes(name) || (fence === undefined ? !mention.test(line) : fence !== 'diff')) continue;
    // A guide's table sets the old name beside the new one.
    const row =
      isGuide &&
      line.startsWith('|') &&
      line
        .split('|')
        .filter((cell) => cell.trim())
        .join(' → ');
    yield row || itemAt(lines, at, fence === 'diff');
  }
}

/** What a package's changelog, guides and README say has become of a name. */
export function passagesInManual(env: Environment, owner: string, name: string): Passage[] {
  return familyOf(env, owner).flatMap((relative) => {
    const { guides, changelog, reference } = manualOf(env, relative);
    const found: Passage[] = [];
    for (const sections of [guides, changelog, reference])
      for (const section of sections)
        for (const item of found.length < MAX_PASSAGES
          ? itemsAbout(section, name, sections !== reference)
          : []) {
          const version = section.version ?? env.installed(relative)!.version;
          if (TELLS_OF_CHANGE.test(item))
            found.push({ text: plainly(item.slice(0, 1200)), file: `${relative}/${section.file}`, version });
        }
    return found;
  });
}

/** The same from its comments and from the warnings that its code prints. */
export function passagesInSource(env: Environment, owner: string, name: string): Passage[] {
  const mention = mentionOf(name);
  const sentence = new RegExp(`[^\\n;{}]{0,120}${wholeWord(name).source}[^\\n;]{0,200}`, 'g');
  const found = new Map<string, Passage>();
  let room = MAX_SOURCE_CHARS;
  for (const relative of familyOf(env, owner)) {
    const { folder, version } = env.installed(relative)!;
    const files = env.packages.filesOf(folder);
    for (const file of [...files.filter(isDeclarationFile), ...files.filter(isJavaScriptFile)]) {
      if (room < 0 || found.size >= MAX_PASSAGES) break;
      const text = readText(env.packages, `${folder}/${file}`)!;
      room -= text.length;
      const lines = text.includes(name)
        ? text.split('\n').filter((line) => line.length < 600 && line.includes(name))
        : [];
      for (const line of lines) {
        const [words = ''] = line.match(sentence) ?? [];
        const isProse =
          /(renamed|replaced|removed|deprecated|formerly|previously|instead|no longer)\b[ ,.:`'"]/i.test(
            words,
          ) && /(\b[a-z]+ ){2}/i.test(words);
        if (isProse && mention.test(words))
          found.set(words.trim(), { text: plainly(words), file: `${relative}/${file}`, version });
      }
    }
  }
  return [...found.values()];
}
