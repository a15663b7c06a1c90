import { lastPart, wholeWord } from '../../core/text.ts';

// Reads which name takes the place of which out of a package's English. What it finds is only ever
// looked up among the real names, so a misreading costs little.

/** The names that are written as code, or that follow a word such as "use", in their order. */
function codeNamesIn(text: string) {
  const prose = text.replace(/https?:\S+/g, '');
  return [...prose.matchAll(/(?<![\w$])[A-Za-z_$][\w$]*(?:[.#][A-Za-z_$][\w$]*)*/g)]
    .filter(({ 0: path, index }) => {
      const before = prose.slice(0, index);
      const isQuoted = before.split('`').length % 2 === 0 || /['"<]$/.test(before);
      return (
        isQuoted ||
        /[.#_]|[a-z][A-Z]/.test(path) ||
        prose[index + path.length] === '(' ||
        /\b(use|to|by|with|of)\s+$|(->|→)\s*$/i.test(before)
      );
    })
    .map(({ 0: path, index }) => ({ path: path.replace('#', '.'), index }));
}

const distinct = (found: { path: string }[]) => [...new Set(found.map(({ path }) => path))];

/** The names in a note such as "Use `z.treeifyError(err)` instead", most likely first. */
export function namesInNote(note: string) {
  const start = note.search(/\b(use|replaced|renamed|favou?r|prefer|see|switch|alias)/i);
  return distinct(codeNamesIn(note).filter(({ index }) => index >= start));
}

const LOOKS_BACK =
  /\b(instead of|in place of|formerly|previously|replaces|supersedes|renamed from|replacement for|alias (of|for))\b[^.;]{0,24}?[\w.#]*$/i;
const ALWAYS_LEADS_ON =
  /->|→|⇒|=>|\b(use|favou?r of|(is|are) now|now called|prefer|superseded by|switch to|migrate to)\b/i;
const VERB = /\b(renam|replac|mov|chang|merg)(e|ed|es|ing)\b/i;

/** The names that a sentence says take the place of `old`, most likely first. */
export function successorsIn(text: string, old: string) {
  const at = text.search(wholeWord(old));
  if (at < 0) return [];
  const names = codeNamesIn(text).filter(({ path }) => lastPart(path) !== old || path.includes('.'));
  if (LOOKS_BACK.test(text.slice(0, at)))
    return distinct(names.filter(({ index, path }) => index + path.length < at).reverse()).slice(0, 2);
  const rest = text.slice(at + old.length);
  // "Rename a to old" is about how `old` came to be.
  if (/(->|→|⇒|\b(to|use|favou?r of))\s*[`'"<]?[\w.#]*$/i.test(text.slice(0, at))) return [];
  const verb = VERB.exec(text);
  const links = [ALWAYS_LEADS_ON.exec(rest), verb && /\b(to|with|by|into)\b/i.exec(rest)].filter(
    (link) => link && link.index < 140,
  );
  if (!links.length) return [];
  const from = at + old.length + Math.min(...links.map((link) => link!.index));
  return distinct(names.filter(({ index }) => index > from && index < from + 120)).slice(0, 5);
}

/** The names that a sentence says `newer` takes the place of. */
export const predecessorsIn = (text: string, newer: string) =>
  distinct(codeNamesIn(text)).filter((path) =>
    successorsIn(text, lastPart(path))
      .slice(0, 2)
      .some((name) => lastPart(name) === newer),
  );
