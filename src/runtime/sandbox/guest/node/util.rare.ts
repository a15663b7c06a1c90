import { parseArgs as parse } from '@pkgjs/parseargs';
import { minimatch } from 'minimatch';
import type { ParseArgsConfig } from 'node:util';
import { checkString } from '../checks.ts';
import { nodeError } from '../errors.ts';
import { shortestEdits } from './util/diff.ts';

// Functions of `util` and `path` that few programs call, kept out of the first download.

/** The library is from before `allowNegative`, so each `--no-x` is given to it as an option of its own. */
function parseWithNegatives(config: ParseArgsConfig) {
  const flags = Object.entries(config.options ?? {}).filter(([, { type }]) => type === 'boolean');
  const negatives = Object.fromEntries(flags.map(([name]) => [`no-${name}`, { type: 'boolean' as const }]));
  const { tokens, ...result } = parse({
    ...config,
    options: { ...negatives, ...config.options },
    tokens: true,
  });
  const values = result.values as Record<string, unknown>;
  const given = new Map<string, boolean[]>();
  for (const token of tokens!) {
    if (token.kind !== 'option' || token.value !== undefined) continue;
    const isNegative = token.name.startsWith('no-');
    if (isNegative) delete values[token.name];
    token.name = token.name.replace(/^no-/, '');
    given.set(token.name, [...(given.get(token.name) ?? []), !isNegative]);
  }
  for (const [name, all] of given) values[name] = config.options?.[name]?.multiple ? all : all.at(-1);
  return config.tokens ? { ...result, tokens } : result;
}

function parseArgs(config: ParseArgsConfig = {}) {
  try {
    return config.allowNegative ? parseWithNegatives(config) : parse(config);
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    throw code ? nodeError(code, message, TypeError) : error;
  }
}

function diff(actual: string | string[], expected: string | string[]) {
  if (actual === expected) return [];
  for (const [name, value] of Object.entries({ actual, expected }))
    if (Array.isArray(value)) value.forEach((item, at) => checkString(`${name}[${at}]`, item));
    else checkString(name, value);
  return shortestEdits(actual, expected);
}

function matchesGlob(path: string, pattern: string, platform: 'linux' | 'win32') {
  checkString('path', path);
  checkString('pattern', pattern);
  const options = { windowsPathsNoEscape: true, nonegate: true, nocomment: true, optimizationLevel: 2 };
  return minimatch(path, pattern, { ...options, platform });
}

export default { parseArgs, diff, matchesGlob };
