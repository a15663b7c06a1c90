// A lexer's view of Python, which also holds for pieces that no parser would take.

/** A string that is never closed ends with its line or the text, or the search would start over at each quote in it. */
const STRING_OR_COMMENT =
  /#.*|(?:\b([a-z]{1,2}))?("""|''')(?:\\[^]|\\$|[^\\])*?(?:\2|$)|(?:\b([a-z]{1,2}))?(["'])(?:\\[^]|\\$|[^\\\n])*?(?:\4|(?=\n)|$)/gi;
const NAME = /(?<![\w.])[\p{L}_][\p{L}\p{N}_]*/gu;
const CONTINUES = /^(else|elif|except|finally)\b/;

/** The code with its comments blanked and its strings filled with quotes. An f-string keeps what is in its braces. */
export const masked = (code: string) =>
  code.replace(STRING_OR_COMMENT, (text, longPrefix?: string, _quote?: string, prefix = longPrefix ?? '') => {
    if (text.startsWith('#')) return ' '.repeat(text.length);
    const hidden = /[ft]/i.test(prefix) ? /\{[^{}\n]*\}|./g : /./g;
    return text.replace(hidden, (part) => (part.length > 1 ? part.replace(/[()[\]{}]/g, ' ') : '"'));
  });

/** For each line, whether it carries on the one before: inside brackets or a string, or after a backslash. */
export function continuedLines(code: string) {
  const inStrings = new Set<number>();
  let [line, offset] = [0, 0];
  for (const { index, 0: text } of code.matchAll(STRING_OR_COMMENT)) {
    line += code.slice(offset, index).split('\n').length - 1;
    for (let breaks = text.split('\n').length - 1; breaks > 0; breaks--) inStrings.add(++line);
    offset = index + text.length;
  }
  let depth = 0;
  return masked(code)
    .split('\n')
    .map((text, at, all) => {
      const isContinued = depth > 0 || inStrings.has(at) || Boolean(all[at - 1]?.endsWith('\\'));
      for (const [bracket] of text.matchAll(/[()[\]{}]/g))
        depth = Math.max(0, depth + ('([{'.includes(bracket) ? 1 : -1));
      return isContinued;
    });
}

/** A statement at the top level, on lines `start` up to `end`, from 0. */
export interface Statement {
  start: number;
  end: number;
  kind: 'import' | 'definition' | 'other';
  binds: string[];
  uses: string[];
}

const namesIn = (text: string) => [...text.matchAll(NAME)].map(([name]) => name);

function bindingsIn(text: string) {
  const imported = [...text.matchAll(/^[ \t]*(?:from +\S+ +)?import +(\([^)]*|.*)/gm)]
    .flatMap(([, names]) => names!.split(','))
    .flatMap((each) => namesIn(each.replace(/[^]*\bas\b/, '')));
  const targets = text.matchAll(
    /^[ \t]*([\w ,*]{1,200}?) *(?::[^=\n]+)?=(?!=)|\bfor ([\w ,()]{1,200}) in\b|\b(?:as|def|class|type) +(\w+)/gm,
  );
  return [...imported, ...[...targets].flatMap((groups) => namesIn(groups.slice(1).join(' ')))];
}

export function statementsIn(code: string): Statement[] {
  const [lines, continued] = [masked(code).split('\n'), continuedLines(code)];
  const heads = lines.flatMap((line, at) => (/^\S/.test(line) && !continued[at] ? at : []));
  const starts = heads.filter(
    (at, nth) => !CONTINUES.test(lines[at]!) && !lines[heads[nth - 1] ?? -1]?.startsWith('@'),
  );
  return starts.map((start, nth) => {
    const end = starts[nth + 1] ?? lines.length;
    const text = lines.slice(start, end).join('\n');
    const [, defined] = /^(?:async +)?(?:def|class) +(\w+)/m.exec(text) ?? [];
    if (/^(from|import) /.test(text))
      return { start, end, kind: 'import', binds: bindingsIn(text), uses: [] };
    const binds = defined ? [defined] : bindingsIn(text.replace(/\([^()]*=[^()]*\)/g, '()'));
    const local = defined ? bindingsIn(text) : [];
    const uses = namesIn(text).filter((name) => !local.includes(name));
    return { start, end, kind: defined ? 'definition' : 'other', binds, uses };
  });
}

/** The modules that code imports by their absolute names. `from a import b` gives `a`. */
export function modulesIn(code: string) {
  const statements = masked(code).matchAll(/^[ \t]*(?:from +(\w[\w.]*) +import\b|import +([\w., ]+))/gm);
  const modules = [...statements].flatMap(
    ([, from, list]) => from ?? list!.split(',').map((each) => each.trim().split(' ')[0]!),
  );
  return [...new Set(modules.filter(Boolean))];
}
