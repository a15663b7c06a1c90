import { originalPositionFor, TraceMap } from '@jridgewell/trace-mapping';
import type { Compiled } from '../symbols/emit.ts';
import type { RunResult } from './runtime.ts';

/** Rewrites `file:///workspace/main.js:7:3` as the place in the source that the user wrote, `main.ts:3:9`. */
export function withSourcePositions(result: RunResult, { sourceMaps }: Compiled, folder: string): RunResult {
  const frame = /(?:file:\/\/)?(\/[^\s():]+):(\d+):(\d+)/g;
  const rewrite = (text: string) =>
    text.replace(frame, (whole, absolute: string, line: string, column: string) => {
      if (!absolute.startsWith(`${folder}/`)) return whole;
      const path = absolute.slice(folder.length + 1);
      if (!Object.hasOwn(sourceMaps, path) || line === '0') return `${path}:${line}:${column}`;
      const { source, map } = sourceMaps[path]!;
      const found = originalPositionFor(new TraceMap(map), { line: +line, column: Math.max(+column - 1, 0) });
      return found.line === null ? source : `${source}:${found.line}:${found.column + 1}`;
    });
  const { stderr, error } = result;
  return { ...result, stderr: rewrite(stderr), error: error && { ...error, stack: rewrite(error.stack) } };
}
