import { parse, printParseErrorCode, type ParseError } from 'jsonc-parser';

/** JSON as people save it, with comments and trailing commas. */
export function parseJsonc(text: string): unknown {
  const errors: ParseError[] = [];
  const value: unknown = parse(text.replace(/^\uFEFF/, ''), errors, { allowTrailingComma: true });
  const [first] = errors;
  if (!first) return value;
  const line = text.slice(0, first.offset).split('\n').length;
  throw new Error(`it is not JSON (${printParseErrorCode(first.error)} in line ${line})`);
}
