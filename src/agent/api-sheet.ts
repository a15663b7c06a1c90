import { onScreen } from '../core/failure.ts';
import type { Language } from '../core/language.ts';
import { clip, takeWithin, wordsOf } from '../core/text.ts';
import { fencedBlocks } from '../pasted/markdown.ts';
import { TOOLS_OF } from '../workspace/languages.ts';
import { pinOfPackage } from '../workspace/packages.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { READERS } from './language.ts';

const [README_CHARS, EXAMPLE_LINES] = [60_000, 8];

/** The words of a task that may be in an API's names and docs. Its data and its talk of programs are not. */
const topicOf = (task: string, name: string) =>
  task
    .slice(0, 2000)
    .replaceAll(name, ' ')
    .replace(
      /"[^"\n]*"|\b(write|typescript|javascript|python|pip|program|code|us(e|es|ing)|npm|package|library|print|only|that|the|with|and)\b/gi,
      ' ',
    );

/** The README's block that imports the package and is nearest to the topic. Early ones show the usual use. */
async function exampleIn(
  readme: string,
  showsUse: (code: string) => Promise<boolean>,
  topic: string,
  leading = '',
) {
  const words = new Set(wordsOf(topic));
  const blocks = fencedBlocks(readme.slice(0, README_CHARS))
    .map(({ value }) =>
      value
        .split('\n')
        .filter((line) => line.trim())
        .slice(0, EXAMPLE_LINES)
        .join('\n'),
    )
    // An example of another export would lead a small model away from the one that it needs.
    .filter((code) => /\w\(/.test(code.replaceAll('require(', '')) && code.includes(leading));
  const isExample = await Promise.all(blocks.map(showsUse));
  const [best] = blocks
    .filter((_code, at) => isExample[at])
    .map((code, at) => ({
      code,
      score:
        new Set(wordsOf(code).filter((word) => words.has(word))).size -
        at -
        2 * Number(code.includes('require(')),
    }))
    .sort((a, b) => b.score - a.score);
  return best?.code;
}

/** The real API of one package, as far as it bears on a task, within about `chars`. */
export async function apiSheet(
  workspace: Workspace,
  name: string,
  task: string,
  chars: number,
  language: Language = 'typescript',
) {
  const topic = topicOf(task, name);
  try {
    const {
      entries = [],
      otherNames = [],
      version,
      readme,
      leading,
    } = await TOOLS_OF[language].outline(workspace, name, topic);
    const example = await exampleIn(
      readme,
      (code) => READERS[language].showsUseOf(code, name),
      topic,
      leading,
    );
    const usage = example ? `An example from its README:\n${clip(example, chars * 0.4)}` : '';
    const more = otherNames.length ? [`It also exports: ${otherNames.join(', ')}`] : [];
    const api = [
      ...takeWithin(entries, Math.max(chars * 0.6, chars - usage.length - String(more).length)),
      ...more,
    ].join('\n');
    return [api && `The real API of ${pinOfPackage({ name, version, language })}:\n${api}`, usage]
      .filter(Boolean)
      .join('\n\n');
  } catch (error) {
    // Such as a package with no root entry point, whose failure names the others.
    return onScreen(error);
  }
}
