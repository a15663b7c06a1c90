import { isDeclarationFile } from '../../packages/archive.ts';
import { readText } from '../../packages/file-view.ts';
import type { Environment } from '../environment.ts';
import { familyOf } from './family.ts';
import { manualOf } from './manual.ts';
import { plainly } from './passages.ts';

const MAX_TYPES_CHARS = 2_000_000;
const ENTRY_CHARS = 300;
/** A name that starts an item of a list, a row of a table, or a comment in an example. */
const DEFINED_IN_LINE = /^\s*(?:[-*+|]|\/\/)\s*\**`\.?(?:\w+[.#])?([\w$]+)/;
const DEFINED_IN_HEADING = /^\W*(?:\w+[.#])*([\w$]+)\W*($|[(:<])/;

/** By name, the words with which a package's README or reference introduces it. */
export const entriesInManual = (env: Environment, owner: string) =>
  env.memo(`entries-in-manual:${owner}`, () => {
    const entries = new Map<string, string>();
    function note(name: string | undefined, lines: string[]) {
      if (name && !entries.has(name)) entries.set(name, plainly(lines.join(' ').slice(0, ENTRY_CHARS)));
    }
    for (const { headings, lines } of familyOf(env, owner).flatMap((name) => manualOf(env, name).reference)) {
      note(DEFINED_IN_HEADING.exec(headings.at(-1) ?? '')?.[1], lines.slice(0, 6));
      for (const [at, line] of lines.entries()) {
        const next = lines[at + 1] ?? '';
        note(DEFINED_IN_LINE.exec(line)?.[1], DEFINED_IN_LINE.test(next) ? [line] : [line, next]);
      }
    }
    return entries;
  });

/** How often a package's prose and types spell each word. What they keep coming back to is what people use. */
export const mentionCounts = (env: Environment, owner: string) =>
  env.memo(`mention-counts:${owner}`, () => {
    const counts = new Map<string, number>();
    function count(text: string) {
      for (const [word] of text.matchAll(/[A-Za-z_$][\w$]+/g)) counts.set(word, (counts.get(word) ?? 0) + 1);
    }
    let room = MAX_TYPES_CHARS;
    for (const name of familyOf(env, owner)) {
      const { reference, guides, changelog } = manualOf(env, name);
      for (const { lines } of [...reference, ...guides, ...changelog])
        count(lines.filter((line) => /[`(]/.test(line)).join(' '));
      const folder = env.folderOf(name);
      for (const file of env.packages.filesOf(folder).filter(isDeclarationFile)) {
        const text = room > 0 ? readText(env.packages, `${folder}/${file}`)! : '';
        room -= text.length;
        count(text);
      }
    }
    return counts;
  });
