import { parse as parseToml } from 'smol-toml';
import { z } from 'zod';
import { Failure } from '../../core/failure.ts';
import { PIP_COMMAND } from '../language.ts';
import { normalized, withoutFences } from '../markdown.ts';
import { endOfRange } from './poetry-range.ts';

/** Flags whose value is the next word. */
const TAKES_VALUE =
  /^(-[rceiftpGPC]|--(requirements?|constraints?|editable|(extra-)?index(-url)?|default-index|find-links|target|prefix|root|python(-version)?|platform|group|optional|source|script|package|proxy|timeout|retries|trusted-host|(no|only)-binary|upgrade-strategy|cache-dir|config-settings|progress-bar|root-user-action|hash))$/;
const WORD = /(?:"[^"]*"|'[^']*'|\[[^[\]]*\]|[^\s"'])+/g;
const COMMENT = /(^|\s)#.*/;
const CONSTRAINT = /^([<>]=?|[=!~]=|\[)/;
const PINNED_LINE = /^\s*[a-z\d][\w.-]*(\[[\w\s,.-]+\])? *(==|>=|~=) *\d[\w.*]*\s*([,;#\\].*)?$/i;

/** Web pages and word processors put their own spaces and quotes in a command. */
const asTyped = (text: string) => text.replaceAll('\u00a0', ' ').replace(/[“”‘’]/g, '"');

/** Poetry's `name@^1.2`, and npm's habit of `name@1.2.3`, as pip would be given them. */
function inPipSyntax(word: string) {
  const [, name, sign, version] = /^([^@]+)@(?:latest|([\^~]?)v?(\d+(?:\.\w+)*))$/.exec(word) ?? [];
  if (!name || !version) return name ?? word.replace(/@(?=[<>=])/, '');
  if (!sign) return `${name}==${version}`;
  const numbers = version.split('.').map((part) => parseInt(part));
  return `${name}>=${version},<${endOfRange(sign, numbers)}`;
}

function requirementsInWords(text: string) {
  const words = (text.match(WORD) ?? []).map((word) => word.replace(/^(["'])(.*)\1(,?)$/, '$2$3'));
  const found: string[] = [];
  words.forEach((word, at) => {
    if (word.startsWith('-') || TAKES_VALUE.test(words[at - 1] ?? '')) return;
    // `name >= 1, < 2` is one requirement, however it is spaced.
    const goesOn =
      found.length > 0 && (CONSTRAINT.test(word) || /[<>=@]$|^@$/.test(found.at(-1)!) || word === '@');
    found.push((goesOn ? found.pop()! : '') + word);
  });
  return found
    .flatMap((each) => each.split(/,(?=[a-z])(?![^[]*\])/i))
    .map((each) => inPipSyntax(each.replace(/,$/, '')))
    .filter(Boolean);
}

/** The packages that a line such as `pip install -U "a[b]" c==2` names, or `undefined` for any other line. */
export function requirementsInCommand(line: string) {
  const commands = (
    asTyped(line)
      .replace(COMMENT, '')
      .match(/(?:"[^"]*"|'[^']*'|[^&;|])+/g) ?? []
  ).filter((part) => PIP_COMMAND.test(part));
  if (!commands.length) return undefined;
  return commands
    .flatMap((command) => requirementsInWords(command.replace(PIP_COMMAND, '').replace(/\s\d?>\s*\/.*/, '')))
    .filter((requirement) => !/^(pip$|[.\\/])/.test(requirement));
}

export const withLinesJoined = (text: string) => text.replace(/\\\n/g, ' ');

/** The requirements of a requirements.txt, or of names side by side. */
export const requirementsInList = (text: string) =>
  withLinesJoined(text)
    .split('\n')
    .flatMap((written) => {
      const line = written.replace(COMMENT, '').replace(/\s--hash[= ]\S+/g, '');
      return requirementsInCommand(line) ?? (line.includes(';') ? line.trim() : requirementsInWords(line));
    });

/** Whether a block that bears no name can only be a requirements.txt. */
export function looksLikeRequirements(text: string) {
  const lines = text.split('\n').filter((line) => line.replace(COMMENT, '').trim());
  return (
    lines.some((line) => PINNED_LINE.test(line)) &&
    lines.every((line) => PINNED_LINE.test(line) || /^\s*([\w.-]+|--hash.*)\s*$/.test(line))
  );
}

const listed = z.object({ dependencies: z.array(z.string()) });
const declared = z.union([listed, z.object({ project: listed }).transform(({ project }) => project)]);

/** The `dependencies` of a pyproject.toml or of a script's metadata. A sketch that is no TOML has none. */
export function requirementsInToml(text: string) {
  try {
    return declared.parse(parseToml(text)).dependencies;
  } catch {
    return undefined;
  }
}

/** What a script asks for in a `# /// script` comment, as PEP 723 describes it. */
export function requirementsInScript(code: string) {
  const [, comment = ''] = /^# \/\/\/ script *\n((?:#.*\n)+?)# \/\/\/ *$/m.exec(code) ?? [];
  return requirementsInToml(comment.replace(/^# ?/gm, '')) ?? [];
}

/** The requirements in whatever people put in a package box: names, install commands, or a whole file of them. */
export function requirementsIn(pasted: string) {
  const text = asTyped(withoutFences(normalized(pasted))).replaceAll('`', '');
  const [, option] = /(?:^|\s)(-[re]|--requirement|--editable)[\s=]/.exec(text.replace(/#.*/g, '')) ?? [];
  if (option)
    throw new Failure(
      'UNSUPPORTED_SPEC',
      `${option} names a file or a folder, which cannot be read from here. Give the requirements themselves.`,
    );
  const found = requirementsInToml(text) ?? requirementsInList(text);
  if (!found.length)
    throw new Failure('INVALID_INPUT', 'That names no package. Give one, such as name==1.2.3.');
  return [...new Set(found)];
}
