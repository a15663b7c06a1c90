import { existsSync, writeFileSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'pathe';
import { z } from 'zod';
import { groupBy } from '../../core/group-by.ts';
import { LIMITS } from '../../core/limits.ts';
import { parseJsonc } from '../../disk/jsonc.ts';
import { toDisk, toView } from '../../disk/paths.ts';
import { readSource } from '../../disk/read-source.ts';
import { unreadable } from '../../disk/repository.ts';
import { verdictWithoutRun, type Outcome, type PlacedFinding } from '../outcome.ts';
import { Problem } from '../problem.ts';

export const baselineIn = (root: string) => join(toDisk(root), 'touchstone-baseline.json');

/** By file, how many errors of each kind about each name are known. Lines are left out, because edits move them. */
const stored = z.object({
  baseline: z.literal(1),
  files: z.record(z.string(), z.record(z.string(), z.int().min(0))),
});
type Files = z.infer<typeof stored>['files'];

const keyOf = ({ kind, symbol }: PlacedFinding) => [kind, symbol].filter(Boolean).join(' ');
const errorsIn = (outcomes: Outcome[]) =>
  outcomes.flatMap(({ findings }) => findings).filter(({ severity }) => severity === 'error');

function read(path: string): Files {
  if (!existsSync(path)) return {};
  try {
    return stored.parse(parseJsonc(readSource(path, path, LIMITS.sessionBytes))).files;
  } catch (error) {
    throw new Problem(
      `${unreadable(toView(resolve(path)), error)} Mend it, or delete it and make it again with --update-baseline.`,
    );
  }
}

/** The errors that a project had when it took Touchstone up, and that it does not want to hear of again. */
export function openBaseline(path: string) {
  let files = read(path);
  const nameOf = (file: string) => relative(dirname(resolve(path)), resolve(file));

  return {
    /** Takes the errors of these outcomes in, in place of those that their files had. Files that are gone drop out. */
    update(outcomes: Outcome[]) {
      const checked = new Set(outcomes.map(({ file }) => nameOf(file)));
      const kept = Object.entries(files).filter(
        ([name]) => !checked.has(name) && existsSync(join(dirname(path), name)),
      );
      const found = [...groupBy(errorsIn(outcomes), ({ file }) => nameOf(file))].map(([name, errors]) => {
        const counts = [...groupBy(errors, keyOf)].map(([key, same]) => [key, same.length] as const);
        return [name, Object.fromEntries(counts.sort())] as const;
      });
      files = Object.fromEntries([...kept, ...found].sort(([a], [b]) => (a < b ? -1 : 1)));
      writeFileSync(path, `${JSON.stringify({ baseline: 1, files }, null, 2)}\n`);
    },

    /** Without the known errors. Where a file has more of one than it had, nobody can say which is new, so all stay. */
    apply(outcomes: Outcome[]) {
      const alike = [...groupBy(errorsIn(outcomes), (found) => `${found.file}\0${keyOf(found)}`).values()];
      const known = new Set(
        alike.filter((same) => same.length <= (files[nameOf(same[0]!.file)]?.[keyOf(same[0]!)] ?? 0)).flat(),
      );
      const left = outcomes.map((outcome) => {
        const findings = outcome.findings.filter((found) => !known.has(found));
        return { ...outcome, findings, verdict: verdictWithoutRun(findings) };
      });
      return { outcomes: left, known: known.size };
    },
  };
}
