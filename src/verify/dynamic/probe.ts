import { z } from 'zod';
import { jsonIfValid } from '../../core/json.ts';
import type { RunResult } from '../../runtime/runtime.ts';
import probeProgram from './probe-program.js?raw';

export const PROBE_FILE = '__probe__.js';

/** One statement that gives the file at `path` the probe, as `__probe`. */
export function probeImportFor(path: string, code = '') {
  const probe = JSON.stringify(`./${'../'.repeat(path.split('/').length - 1)}${PROBE_FILE}`);
  // An import would turn a file that is written as CommonJS into an ES module.
  const isCommonJs =
    /\.c[jt]s$/.test(path) || (/\brequire\(|\bexports\b/.test(code) && !/^\s*(import|export)\b/m.test(code));
  return isCommonJs ? `const __probe = require(${probe});` : `import * as __probe from ${probe};`;
}

/** Runs `entry` of `files` in the sandbox, with the workspace's packages. */
export type RunInSandbox = (files: Record<string, string>, entry: string) => Promise<RunResult>;

export const realMember = z.object({ name: z.string(), kind: z.string(), parameters: z.string().optional() });
export type RealMember = z.infer<typeof realMember>;

export const signatureOf = ({ name, kind, parameters }: RealMember) =>
  parameters === undefined ? `${name}: ${kind}` : `${name}(${parameters})`;

/** Runs code that imports the probe, and gives the reports that fit `schema`. */
export async function runProbe<T>(
  run: RunInSandbox,
  files: Record<string, string>,
  entry: string,
  schema: z.ZodType<T>,
) {
  const result = await run({ ...files, [PROBE_FILE]: probeProgram }, entry);
  const reports = [...result.stderr.matchAll(/^@@touchstone (.*)$/gm)].flatMap(([, json]) => {
    const report = jsonIfValid(schema, json);
    return report === undefined ? [] : [report];
  });
  return { result, reports };
}
