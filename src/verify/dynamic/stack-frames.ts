import { wholeWord } from '../../core/text.ts';
import type { RawFinding } from '../finding.ts';

/** The innermost place in the workspace's own files. */
export function placeOf(
  { stack }: { stack: string },
  entry: string,
  files: Record<string, string>,
): Pick<RawFinding, 'line' | 'column' | 'path'> {
  const frames = [...stack.matchAll(/^\s+at (?:.*\()?(?:async )?([^\s():]+):(\d+):(\d+)\)?/gm)];
  const [, path, line, column] = frames.find(([, file]) => Object.hasOwn(files, file!)) ?? [];
  return path ? { line: Number(line), column: Number(column), ...(path !== entry && { path }) } : {};
}

/** Those of the program and its packages, innermost first. A component's generated code has no line. */
export const framesOf = ({ stack }: { stack: string }) =>
  stack.match(/^\s+at .*(:\d+:\d+|\.(vue|svelte)\b)\)?/gm)?.filter((frame) => !frame.includes('node:')) ?? [];

export const isThrownInPackage = (error: { stack: string }) =>
  Boolean(framesOf(error)[0]?.includes('node_modules/'));

export function placeOfWord(code: string, word: string) {
  const at = code.search(wholeWord(word));
  const lines = code.slice(0, at).split('\n');
  const [line, column] = [lines.length, lines.at(-1)!.length + 1];
  return at < 0 ? undefined : { line, column, endLine: line, endColumn: column + word.length };
}
