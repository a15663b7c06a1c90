import { z } from 'zod';
import { Failure } from '../core/failure.ts';
import { jsonIfValid } from '../core/json.ts';
import { LIMITS } from '../core/limits.ts';
import { withoutFences } from '../pasted/markdown.ts';

// Environment variables as a .env file has them. Unlike dotenv and Node, this passes over no line in silence.

const ENTRY =
  /[ \t]*(?:(?:export|set) +|\$env:)?([\w.-]+)[ \t]*=[ \t]*(?:"((?:[^"\\]|\\[^])*)"|'([^']*)'|`([^`]*)`|(?!["'`])(.*?))(?:(?:(?<=["'`])[ \t]*|[ \t]+)#.*|(?<==[ \t]+)#.*|[ \t]*)(?:\n|$)/iy;
const NO_ENTRY = /[ \t]*(#.*)?(\n|$)/y;

const asJson = z.record(z.string(), z.union([z.string(), z.number(), z.boolean()]).transform(String));

const unescaped = (text: string) =>
  text.replace(/\\([nr"\\])/g, (_all, char: string) => ({ n: '\n', r: '\r' })[char] ?? char);

/** Reads the lines of a .env file, or an object of JSON. A message never quotes a line, which may hold a secret. */
export function readEnv(pasted: string): Record<string, string> {
  if (pasted.length > LIMITS.outputChars)
    throw new Failure(
      'LIMIT_EXCEEDED',
      `The variables are over the limit of ${LIMITS.outputChars} characters.`,
    );
  const text = withoutFences(pasted.replace(/^\uFEFF/gm, ''));
  const json = jsonIfValid(asJson, text);
  if (json) return json;
  const entries: [string, string][] = [];
  for (let at = 0; at < text.length;) {
    ENTRY.lastIndex = NO_ENTRY.lastIndex = at;
    const entry = ENTRY.exec(text);
    const read = entry ?? NO_ENTRY.exec(text);
    if (!read) {
      const line = text.slice(0, at).split('\n').length;
      throw new Failure(
        'INVALID_INPUT',
        `Line ${line} is not of the form NAME=value, or its quotes do not close at its end.`,
      );
    }
    const [, name, double, single, back, bare] = entry ?? [];
    if (name) entries.push([name, double === undefined ? (single ?? back ?? bare!) : unescaped(double)]);
    at += read[0].length;
  }
  return Object.fromEntries(entries);
}

const quoted = (value: string) =>
  `"${value.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n').replaceAll('\r', '\\r')}"`;

export const printEnv = (env: Record<string, string>) =>
  Object.entries(env)
    .map(([name, value]) => `${name}=${/[\s#"'`]/.test(value) ? quoted(value) : value}\n`)
    .join('');
