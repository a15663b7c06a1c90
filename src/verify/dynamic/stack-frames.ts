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
