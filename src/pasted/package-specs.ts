import { Failure } from '../core/failure.ts';
import { projectManifest } from '../packages/manifest.ts';
import { withoutFences } from './markdown.ts';

const INSTALL_COMMAND =
  /^\s*(?:[$>%]\s*)?(?:sudo\s+)?(?:npm|pnpm|yarn|bun|deno)\s+(?:install|add|i)(?:\s+(.*))?$/;
/** Flags whose value is the next word. */
const FLAG_WITH_VALUE =
  /(?:^|\s)(?:--registry|--tag|--filter|--workspace|--prefix|--omit|--include|-w)\s+\S+/g;
const LEGACY_FLAG = /(?<=^|[\s`'"])--(no-)?legacy-peer-deps(?:[= ](true|false))?(?![\w=-])/g;

function specsInWords(text: string) {
  const words =
    text
      .replace(FLAG_WITH_VALUE, ' ')
      .replace(LEGACY_FLAG, ' ')
      .match(/"[^"]*"|'[^']*'|[^\s,]+/g) ?? [];
  const specs: string[] = [];
  for (const word of words.map((quoted) => quoted.replace(/["'`]/g, ''))) {
    // A range may hold spaces: `name@>=1 <2`, `name@1 || 2`, `name@1 - 2`.
    const continuesRange = /^([<>=^~|]|-$|v?\d+(\.[\dx*]+)*$)/.test(word) && specs.length > 0;
    if (continuesRange)
      specs.push(
        specs
          .pop()!
          .replace(/^(@?[^@]+)$/, '$1@')
          .replace(/([^@])$/, '$1 ') + word,
      );
    else if (!word.startsWith('-')) specs.push(word);
  }
  return specs;
}

/** The packages that a line such as `npm i -D a b@2 # comment` names, or `undefined` for any other line. */
export function specsInCommand(line: string) {
  const commands = line
    .replace(/\s#.*/, '')
    .split(/&&|;/)
    .flatMap((part) => INSTALL_COMMAND.exec(part.trimEnd())?.slice(1) ?? []);
  return commands.length ? commands.flatMap((rest = '') => specsInWords(rest)) : undefined;
}

/** What the last `--legacy-peer-deps` flag in some install commands says, if there is one. */
export function legacyFlagIn(commands: string) {
  const [flag, negated, value] = [...commands.replace(/(^|\s)#.*/g, '').matchAll(LEGACY_FLAG)].at(-1) ?? [];
  return flag === undefined ? undefined : !negated && value !== 'false';
}

function specsInPackageJson(text: string) {
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch (error) {
    throw new Failure('INVALID_INPUT', `That looks like a package.json, but it is not valid JSON: ${error}`);
  }
  const { dependencies, devDependencies } = projectManifest.safeParse(json).data ?? {};
  return Object.entries({ ...devDependencies, ...dependencies }).map(([name, range]) => `${name}@${range}`);
}

/** The specs in whatever people put in a package box: names, install commands or a whole package.json. */
export function specsIn(pasted: string) {
  const text = withoutFences(pasted).trim();
  const specs = text.startsWith('{')
    ? specsInPackageJson(text)
    : text
        .replace(/\\\r?\n/g, ' ')
        .split(/\r\n?|\n/)
        .filter((line) => !/^\s*#/.test(line))
        .flatMap((line) => specsInCommand(line.replace(/`/g, '')) ?? specsInWords(line));
  if (!specs.length && legacyFlagIn(text) === undefined)
    throw new Failure('INVALID_INPUT', 'That names no package. Give one, such as name@1.2.3.');
  return [...new Set(specs)];
}
