import { readFileSync, statSync } from 'node:fs';
import { Failure } from '../core/failure.ts';
import { LIMITS } from '../core/limits.ts';

const NOT_UTF_8 = 'it is not UTF-8 text. Save it as UTF-8';
const CAUSES: Record<string, string> = {
  ERR_ENCODING_INVALID_ENCODED_DATA: NOT_UTF_8,
  ENOENT: 'there is no such file. Check the path',
  EACCES: 'permission is denied. Make it readable',
  EISDIR: 'it is a folder. Name the files in it',
};

/** The text of a file that was asked about, without its byte order mark. A refusal calls it `name`. */
export function readSource(path: string, name = path, limit = LIMITS.fileChars) {
  try {
    if (statSync(path).size > limit)
      throw new Error(`it is larger than the limit of ${limit} bytes. Split it`);
    const text = new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(path));
    if (text.includes('\0')) throw new Error(NOT_UTF_8);
    return text;
  } catch (error) {
    const { code = '', message } = error as NodeJS.ErrnoException;
    throw new Failure('INVALID_INPUT', `Cannot read ${name}: ${CAUSES[code] ?? message}.`);
  }
}
