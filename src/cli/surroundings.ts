import { Failure } from '../core/failure.ts';
import { LIMITS } from '../core/limits.ts';
import { readSource } from '../disk/read-source.ts';
import { assertFewRoutes, readReplies } from '../verify/contracts/replies.ts';
import { readEnv } from '../workspace/env-text.ts';
import type { Surroundings } from '../workspace/surroundings.ts';
import { Problem } from './problem.ts';
import { plain } from './report.ts';

export interface SurroundingFlags {
  env?: string[];
  /** Not `--env-file`, which Node takes for itself even after the name of a script. */
  dotenv?: string[];
  routes?: string[];
}

function readWith<T>(read: (text: string) => T, file: string) {
  const text = readSource(file, file, LIMITS.sampleChars);
  try {
    return read(text);
  } catch (error) {
    throw error instanceof Failure ? new Problem(plain(`${file}: ${error.message}`)) : error;
  }
}

/** `NAME=value`, or `NAME` for the value that it has here. */
function variableOf(flag: string) {
  const [, name, value = process.env[flag]] = /^([^=]+)(?:=(.*))?$/s.exec(flag) ?? [];
  if (!name) throw new Problem('--env takes NAME=value, or the NAME of a variable that is set.');
  if (value === undefined) throw new Problem(`--env ${name} has no value, and no such variable is set here.`);
  return [name, value] as const;
}

/** What the flags give to each run. Nothing of this process's own environment is passed on unasked. */
export function surroundingsFrom({
  env = [],
  dotenv = [],
  routes: files = [],
}: SurroundingFlags): Surroundings {
  const routes = files.flatMap((file) => {
    const { routes: read, note } = readWith(readReplies, file);
    if (note) console.error(plain(`${file}: ${note}`));
    return read;
  });
  assertFewRoutes(routes);
  const fromFiles = dotenv.flatMap((file) => Object.entries(readWith(readEnv, file)));
  return { env: Object.fromEntries([...fromFiles, ...env.map(variableOf)]), routes };
}
