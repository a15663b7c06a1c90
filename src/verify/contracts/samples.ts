import { parse, printParseErrorCode, type ParseError } from 'jsonc-parser';
import { z } from 'zod';
import { Failure } from '../../core/failure.ts';
import { LIMITS } from '../../core/limits.ts';
import { withoutFences } from '../../pasted/markdown.ts';
import { assertFewEnough } from './compare.ts';
import { withNumbersMarked } from './exact-numbers.ts';
import { harSchema, samplesInHar, type Prepare } from './har.ts';

export interface Samples {
  samples: unknown[];
  /** Known for recorded traffic. */
  source?: string;
  capturedAt?: string;
  status?: number;
  /** What had to be left out. */
  note?: string;
}

/** One document, with the comments and trailing commas that editors allow. */
function parseDocument(text: string): { value: unknown } | { error: ParseError } {
  try {
    return { value: JSON.parse(text) };
  } catch {
    const errors: ParseError[] = [];
    const value: unknown = parse(text, errors, { allowTrailingComma: true });
    return errors[0] ? { error: errors[0] } : { value };
  }
}

/** The documents of JSON in a text. `refusal` begins the message for a text that is something else. */
export function documentsIn(text: string, refusal = 'The samples are not JSON, JSON Lines or HAR') {
  const whole = parseDocument(text);
  if ('value' in whole) return [whole.value];
  // JSON Lines, or indented documents one after another: each starts a line, after the end of the one before.
  let offset = 0;
  return text.split(/(?<=[}\]][ \t]*\n\s*?)(?=^[{[])/m).map((part) => {
    const parsed = parseDocument(part);
    if ('error' in parsed) {
      const line = text.slice(0, offset + parsed.error.offset).split('\n').length;
      const problem = printParseErrorCode(parsed.error.error)
        .replace(/\B[A-Z]/g, ' $&')
        .toLowerCase();
      throw new Failure('INVALID_INPUT', `${refusal}: ${problem} on line ${line}.`);
    }
    offset += part.length;
    return parsed.value;
  });
}

function documentsInText(pasted: string, prepare: Prepare) {
  if (pasted.length > LIMITS.sampleChars)
    throw new Failure(
      'LIMIT_EXCEEDED',
      `The samples are over the limit of ${LIMITS.sampleChars} characters.`,
    );
  const text = withoutFences(pasted.replace(/^\uFEFF/gm, ''));
  return text.trim() ? documentsIn(prepare(text)) : [];
}

/** Values, or the text of JSON, JSON Lines or a HAR. `match` picks a HAR's requests by a part of their address. */
export function readSamples(given: string | unknown[], match?: string, prepare: Prepare = String): Samples {
  const documents = typeof given === 'string' ? documentsInText(given, prepare) : given;
  const har = z.tuple([harSchema]).safeParse(documents.length === 1 && documents).data?.[0];
  const read = har ? samplesInHar(har, match, prepare) : { samples: documents };
  if (!read.samples.length) throw new Failure('INVALID_INPUT', 'There are no samples. Give at least one.');
  assertFewEnough(read.samples);
  return read;
}

/** The same, for a fixture alone, in which each number is to stay as it was written. */
export const readSamplesToSave = (given: string | unknown[], match?: string) =>
  readSamples(given, match, withNumbersMarked);
