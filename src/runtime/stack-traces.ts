import { originalPositionFor, TraceMap } from '@jridgewell/trace-mapping';
import type { Compiled } from '../symbols/emit.ts';
import type { RunResult } from './runtime.ts';

const FRAME = /(?:file:\/\/)?(\/[^\s():]+):(\d+):(\d+)/g;

/** The same data with each of its `stack` fields rewritten, however deep. */
const withStacks = <T>(data: T, rewrite: (stack: string) => string): T =>
  data &&
  JSON.parse(JSON.stringify(data), (key, value) =>
    key === 'stack' && typeof value === 'string' ? rewrite(value) : value,
  );

/**
 * Rewrites `file:///workspace/main.js:7:3` as the place in the source that the user wrote, `main.ts:3:9`.
 * `mappings` are for the files that were compiled during the run, by path.
 */
export function withSourcePositions(
  result: RunResult,
  { sourceMaps }: Compiled,
  folder: string,
  mappings = new Map<string, string>(),
): RunResult {
  const traces = new Map<string, { source: string; trace: TraceMap }>();
  function traceOf(path: string) {
    const late = mappings.get(path);
    const { source, map } = late
      ? { source: path, map: { version: 3 as const, sources: [path], names: [], mappings: late } }
      : (Object.hasOwn(sourceMaps, path) && sourceMaps[path]) || {};
    if (map && !traces.has(path)) traces.set(path, { source: source!, trace: new TraceMap(map) });
    return traces.get(path);
  }
  const rewrite = (text: string) =>
    text.replace(FRAME, (whole, absolute: string, line: string, column: string) => {
      if (!absolute.startsWith(`${folder}/`)) return whole;
      const path = absolute.slice(folder.length + 1);
      const mapped = line !== '0' && traceOf(path);
      if (!mapped) return `${path}:${line}:${column}`;
      const found = originalPositionFor(mapped.trace, { line: +line, column: Math.max(+column - 1, 0) });
      return found.line === null ? mapped.source : `${mapped.source}:${found.line}:${found.column + 1}`;
    });
  const { stderr, error, tests, warnings } = result;
  return {
    ...result,
    stderr: rewrite(stderr),
    ...withStacks({ error, tests, warnings }, rewrite),
  };
}
