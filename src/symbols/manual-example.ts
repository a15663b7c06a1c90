import { clip, takeWithin, wholeWord, wordsOf } from '../core/text.ts';
import { splitSpecifier } from '../packages/names.ts';
import { manualOf } from './manual/manual.ts';
import { codeIn } from './manual/sections.ts';
import type { OpenModule } from './module.ts';
import { namesInHeading } from './search/mentions.ts';

const [MOST_LINES, MOST_CHARS] = [10, 400];
const SCRIPT = /^([cm]?[jt]sx?|javascript|typescript)?$/i;
const IMPORT = /^\s*(?:import|const|let|var)\s([^'"=;]{1,300})(?:from\s*|=\s*require\()['"]([^'"]+)['"]/gm;

/** The whole of a short block. Of a long one, the paragraph from the statement with the use on. */
function excerptOf(code: string, use: RegExp) {
  const lines = code.split('\n');
  if (lines.length <= MOST_LINES && code.length <= MOST_CHARS) return code.trim();
  const usedAt = Math.max(
    0,
    lines.findIndex((line) => use.test(line)),
  );
  const start = lines.findLastIndex((line, at) => at <= usedAt && /^[^\s.)\]}]/.test(line));
  const isNear = start >= 0 && usedAt - start < MOST_LINES / 2;
  const rest = lines.slice(isNear ? start : usedAt);
  const end = rest.findIndex((line, at) => !line.trim() && !/^\s/.test(rest[at + 1] ?? ''));
  const paragraph = end < 0 ? rest : rest.slice(0, end);
  const shown = takeWithin(paragraph.slice(0, MOST_LINES), MOST_CHARS);
  const excerpt = [...(isNear ? [] : ['…']), ...shown, ...(shown.length < paragraph.length ? ['…'] : [])];
  return shown.some((line) => use.test(line)) ? excerpt.join('\n') : clip(lines[usedAt]!.trim(), MOST_CHARS);
}

/**
 * A short use of a name from the package's README or other pages. Guides to migrating are left out, since they show
 * old code too. Many things share a method's name, so a member needs a section that also speaks of its `owner`.
 */
export function exampleInManual({ env, specifier }: OpenModule, name: string, owner?: string) {
  const { name: packageName } = splitSpecifier(specifier);
  const sections = manualOf(env, packageName).reference.filter(({ lines }) =>
    lines.some((line) => line.includes(name)),
  );
  const isOwn = (from: string) => splitSpecifier(from).name === packageName;
  const ownerWord = wordsOf(owner ?? '').at(-1);
  const word = wholeWord(name).source;

  const found = sections.flatMap((section) => {
    const text = [...section.headings, ...section.lines].join('\n');
    if (ownerWord && !text.toLowerCase().includes(ownerWord)) return [];
    const isAboutIt = namesInHeading(section.headings.at(-1)).includes(name);
    return codeIn(section).flatMap(({ language, code }) => {
      const imports = [...code.matchAll(IMPORT)].map(([, names, from]) => ({
        names: names!,
        isOwn: isOwn(from!),
      }));
      const isImported = (local: string, own: boolean) =>
        imports.some((each) => each.isOwn === own && wholeWord(local).test(each.names));
      const isAnother = isImported(name, false) || new RegExp(`(function|class) ${word}`).test(code);
      const use = new RegExp(`(?:([\\w$]*)\\.)?${word}(<[^>\\n]*>)?[(\`]|<${word}`);
      const [match, receiver] = use.exec(code) ?? [];
      if (!match || isAnother || !SCRIPT.test(language)) return [];
      // `JSON.parse(…)` is no example of an export that is called `parse`.
      const isThisOne = owner
        ? receiver !== undefined
        : receiver === undefined ||
          isAboutIt ||
          receiver === packageName ||
          (receiver !== '' && isImported(receiver, true));
      return isThisOne
        ? [{ code, use, file: section.file, rank: 2 * Number(isAboutIt) + Number(code.length <= MOST_CHARS) }]
        : [];
    });
  });
  const [best] = found.sort((a, b) => b.rank - a.rank);
  return best && { example: excerptOf(best.code, best.use), exampleFrom: best.file };
}
