import { wordsOf } from '../../../core/text.ts';
import type { Installed } from '../../project.ts';
import { STANDARD_LIBRARY } from '../engine/file-system.ts';
import type { Session } from '../engine/session.ts';

// Python can make an attribute out of any string. Where the types cannot tell whether it does, the text can: a name
// that no code spells, in whole or as a pattern, is made by none.

const MAX_FILES = 20_000;
const NO_PART_OF_A_PACKAGE = /^(tests?|__pycache__)$/;
const NO_PART_OF_A_PROJECT = /^(\..*|node_modules|site-packages|__pycache__)$/;

export interface Text {
  path: string;
  text: string;
}

/** Code to search: a distribution's, the stubs of the standard library, or the project's own. */
export type Body = Installed | 'standard' | 'own';

function textsUnder(session: Session, starts: string[], skipped: RegExp) {
  const texts: Text[] = [];
  const waiting = [...starts];
  for (let path; texts.length < MAX_FILES && (path = waiting.pop());) {
    const text = /\.pyi?$/.test(path) ? session.files.read(path) : undefined;
    if (text !== undefined) texts.push({ path, text });
    for (const { name, isFolder } of session.files.list(path) ?? [])
      if (isFolder ? !skipped.test(name) : /\.pyi?$/.test(name)) waiting.push(`${path}/${name}`);
  }
  return texts.sort((a, b) => a.path.split('/').length - b.path.split('/').length);
}

export function textsOf(session: Session, body: Body): Text[] {
  if (body === 'own')
    return session.memoOfEdit('texts', () => textsUnder(session, [session.root], NO_PART_OF_A_PROJECT));
  const starts =
    body === 'standard'
      ? [STANDARD_LIBRARY]
      : body.modules.flatMap((module) =>
          session.sites.flatMap((site) =>
            ['', '.py', '.pyi', '-stubs'].map((ending) => `${site}/${module.replaceAll('.', '/')}${ending}`),
          ),
        );
  return session.memo(`texts:${starts.join()}`, () => textsUnder(session, starts, NO_PART_OF_A_PACKAGE));
}

/** The files that have `word` in them and match `pattern`. */
export function textsWith(session: Session, bodies: Body[], word: string, pattern: RegExp) {
  return [...new Set(bodies)].flatMap((body) => {
    const memo = body === 'own' ? session.memoOfEdit : session.memo;
    return memo(`with:${typeof body === 'string' ? body : `==${body.name}`}:${word}`, () =>
      textsOf(session, body).filter(({ text }) => text.includes(word)),
    ).filter(({ text }) => pattern.test(text));
  });
}

const SPELLINGS = {
  /** Anywhere, be it in a comment. */
  word: (name: string) => `\\b${name}\\b`,
  quoted: (name: string) => `['"](?:[\\w.]*[.:])?${name}['"]`,
  /** As an attribute of some other object than the one that the method belongs to. */
  patched: (name: string) =>
    `(?<!\\bself)\\.${name}\\s*(?::[^=\\n]+|(?:, *[\\w.]+)+ )?=(?!=)|\\bas [\\w.]+\\.${name}:|(?:setattr|patch\\.object)\\([^,]+,\\s*['"]${name}['"]`,
  patchedOnClass: (name: string) =>
    `\\b(?:[A-Z]\\w*|cls|klass)\\.${name}\\s*=(?!=)|setattr\\([^,]+,\\s*['"]${name}['"]`,
  member: (name: string) =>
    `\\b(?:def|class) ${name}\\b|\\.${name}\\s*(?::[^=\\n]+)?=(?!=)|\\n[ \\t]+${name} *[:=]`,
  topLevel: (name: string) => `(?:^|\\n)(?:(?:async )?def |class )?${name} *[(:=[]`,
  keyword: (name: string) => `[(,]\\s*${name}\\s*=(?!=)`,
};

export type Spelling = keyof typeof SPELLINGS;

export const spelledAs = (name: string, ...ways: Spelling[]) =>
  new RegExp(ways.map((way) => SPELLINGS[way](name.replace(/\W/g, '\\$&'))).join('|'));

export const textsSpelling = (session: Session, bodies: Body[], name: string, ...ways: Spelling[]) =>
  textsWith(session, bodies, name, spelledAs(name, ...ways));

export const isSpelled = (...given: Parameters<typeof textsSpelling>) => textsSpelling(...given).length > 0;

/** Whether some code puts together names that start or end as this one does, as `"get_%s_display"` does. */
export function isPatterned(session: Session, bodies: Body[], name: string) {
  const words = wordsOf(name);
  const [first, last] = [`${words[0]}_`, `_${words.at(-1)}`];
  const has = (part: string, pattern: string) =>
    textsWith(session, bodies, part, new RegExp(pattern)).length > 0;
  return (
    (name.startsWith(first) && has(first, `['"]${first}(%[s(]|\\{|['"] *\\+)`)) ||
    (name.endsWith(last) && has(last, `(%s|\\)s|\\}|\\+[ (]*['"])${last}['"]`))
  );
}

export const SAYS_GONE =
  /\b(ha(s|ve) been|was|were|is|are) (removed|moved)\b|\bno longer (supported|available|exists)\b/i;

/** Whether a package keeps a name only to say, in an exception, that it is gone. */
export function isTombstone(session: Session, bodies: Body[], name: string) {
  const saysSo = new RegExp(`\\braise \\w+\\(\\s*f?['"]+[\`'"]?${name}\\b[^\\n]{0,80}`);
  return textsSpelling(session, bodies, name, 'quoted').some(({ text }) =>
    // Names that still work, with a warning, are often listed beside those that do not.
    /\bwarn\w*\(|\bgetattr\(|\bimport_module\(/.test(text)
      ? SAYS_GONE.test(saysSo.exec(text)?.[0] ?? '')
      : /\braise\b/.test(text) && SAYS_GONE.test(text) && /\b(locals|globals)\(\)/.test(text),
  );
}
