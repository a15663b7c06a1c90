import { z } from 'zod';
import { REDACTED } from '../../core/credentials.ts';
import { probeImportFor, runProbe, type RunInSandbox } from '../dynamic/probe.ts';
import type { Subject } from '../subject.ts';
import { showValue, type ContractReport } from './report.ts';

const SAMPLES_FILE = '__samples__.json';

const issues = z.array(
  z.object({
    path: z.string(),
    expected: z.string(),
    got: z.unknown().optional(),
    count: z.int(),
    sample: z.int(),
  }),
);

const validation = (schema: string, path: string) => `
;${probeImportFor(path)}
{
  const samples = JSON.parse(process.getBuiltinModule('fs').readFileSync('${SAMPLES_FILE}', 'utf8'));
  const __schema = ${schema};
  const found = new Map();
  for (const [at, sample] of samples.entries()) {
    const result = await (__schema.safeParseAsync?.(sample) ?? __schema['~standard'].validate(sample));
    for (const issue of (result.error ?? result).issues ?? []) {
      const keys = [...(issue.path ?? [])].map((part) => part.key ?? part);
      const value = keys.reduce((holder, key) => holder?.[key], sample);
      if (issue.code === 'unrecognized_keys') continue;
      const path = keys.filter((key) => typeof key === 'string').join('.');
      const got = typeof value === 'string' ? value.slice(0, 40) : Array.isArray(value) ? [] : value && typeof value === 'object' ? {} : value;
      const key = path + issue.message + (value === ${JSON.stringify(REDACTED)});
      if (!found.has(key)) found.set(key, { path, expected: issue.message.slice(0, 120), got, count: 0, sample: at + 1 });
      found.get(key).count++;
    }
  }
  __probe.report([...found.values()].slice(0, 200));
  process.exit(0);
}`;

/** What the schema itself rejects, coercions and refinements included, and where that is a redacted value. `undefined` if its code does not run. */
export async function schemaIssues(
  run: RunInSandbox,
  { files, path }: Subject,
  schema: string,
  samples: unknown[],
): Promise<Pick<ContractReport, 'mismatched' | 'redacted'> | undefined> {
  const program = {
    ...files,
    [path]: files[path] + validation(schema, path),
    [SAMPLES_FILE]: JSON.stringify(samples),
  };
  const { reports } = await runProbe(run, program, path, issues);
  const all = reports.at(-1);
  return (
    all && {
      mismatched: all
        .filter(({ got }) => got !== REDACTED)
        .map((issue) => ({ ...issue, got: showValue(issue.got) })),
      redacted: [...new Set(all.filter(({ got }) => got === REDACTED).map(({ path }) => path))],
    }
  );
}
