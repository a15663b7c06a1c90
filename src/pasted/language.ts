import type { Language } from '../core/language.ts';
import { fencedBlocks, normalized, withoutQuotedLines, type Block } from './markdown.ts';

export const TYPESCRIPT_LABEL = /^([cm]?[jt]sx?|javascript(react)?|typescript(react)?|node|nodejs|react)$/;
export const COMPONENT_LABEL = /^(vue|svelte)$/;
const PYTHON_LABEL = /^(i?py(thon)?3?|pycon|pyi|python-(repl|console)|doctest)$/;

/** The start of a command that installs Python packages, in a shell or in a notebook. */
export const PIP_COMMAND =
  /^[ \t]*(?:\([\w.-]+\) *)?(?:[$>%!] *)?(?:sudo +)?(?:(?:(?:py|python[\d.]*|\{sys\.executable\})(?: +-[\d.]+)? +-m +|uv +)?pip[\d.]* +install|(?:uv|poetry|pdm) +add|pipenv +install)(?= |$)/m;

/** No program of TypeScript has such a line. */
const PYTHON_LINE = new RegExp(
  String.raw`^[ \t]*(?:>>> |In \[\d+\]: |# /// script|from [\w.]+ import\b|import [\w.]+(?: as \w+)?(?:, *[\w.]+(?: as \w+)?)*[ \t]*(?:#.*)?$|(?:async )?def \w+ *[([]|(?:class \w+(?:\(.*\))?|(?:async )?(?:for .{1,200} in|with) .+|(?:if|elif|while) [^:].*|except(?: .+)?):[ \t]*$|print\(r?f['"])|${PIP_COMMAND.source}`,
  'm',
);
const TYPESCRIPT_LINE =
  /^[ \t]*(?:(?:const|let|var) (?:[\w$]+ *[=:;]|[{[])|export (?:default|const|function|class|async|type|interface|[{*])|(?:async )?function\*? [\w$]+ ?[(<]|import[ {*][^#;\n]*['"]|(?:\} *)?from *['"])/m;

const REQUIREMENT = /(?:^|[\s'"`,])[a-z\d][\w.-]*(?:\[[\w\s,.-]+\]|(?: *(?:===?|~=|!=)|[<>]=?) *v?\d)/i;

/** Blanks what stands in triple quotes, where a fence or a line of JavaScript is only text. */
const withoutDocstrings = (text: string) =>
  text.replace(/("""|''')[^]*?\1/g, (quoted) => quoted.replace(/[^\n]/g, ' '));

/** The language that code can only be in, if its lines tell. */
export function languageOfCode(code: string): Language | undefined {
  const bare = withoutQuotedLines(withoutDocstrings(code)).replaceAll('\u00a0', ' ');
  if (TYPESCRIPT_LINE.test(bare)) return 'typescript';
  if (PYTHON_LINE.test(bare)) return 'python';
  // Python has these too, though seldom: a line may start with floor division, and a console may have a `log`.
  return /\); *$|\) => |^[ \t]*(\/\/|console\.log\()/m.test(bare) ? 'typescript' : undefined;
}

export function languageOfBlock({ language, lines }: Block): Language | undefined {
  if (PYTHON_LABEL.test(language)) {
    const bare = withoutDocstrings(lines.join('\n'));
    // TypeScript under the wrong label is not held to Python's rules.
    return TYPESCRIPT_LINE.test(bare) && !PYTHON_LINE.test(bare) ? undefined : 'python';
  }
  if (TYPESCRIPT_LABEL.test(language) || COMPONENT_LABEL.test(language)) return 'typescript';
  if (language === 'html' && lines.some((line) => /^\s*<(script setup|template>)/.test(line)))
    return 'typescript';
  if (language === 'diff') return languageOfCode(lines.join('\n').replace(/^[ \t]*[+-]/gm, ''));
  return language ? undefined : languageOfCode(lines.join('\n'));
}

export const isMarkdown = (text: string) =>
  fencedBlocks(withoutQuotedLines(withoutDocstrings(normalized(text)))).length > 0;

/** The languages that a text shows code in, TypeScript first. It is empty where the text does not tell. */
export function languagesIn(pasted: string): Language[] {
  const text = normalized(pasted);
  const found = isMarkdown(text) ? fencedBlocks(text).map(languageOfBlock) : [languageOfCode(text)];
  return (['typescript', 'python'] as const).filter((language) => found.includes(language));
}

/** Whose packages a spec, an install line or a list of them names, if its spelling tells. */
export function languageOfPackages(text: string): Language | undefined {
  if (PIP_COMMAND.test(text.replaceAll('`', '').replaceAll('\u00a0', ' '))) return 'python';
  const bare = text.replace(/(^|\s)#.*/g, '');
  if (/^[ \t`$>%]*(\{|(npm|pnpm|yarn|bun|deno) )|\w@|@[\w-]+\//m.test(bare)) return 'typescript';
  return REQUIREMENT.test(bare) ? 'python' : undefined;
}
