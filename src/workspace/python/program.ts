import type { PythonServices } from '../../python/services.ts';
import { pythonProjectOf, type PythonSubject } from '../../python/verify/subject.ts';
import { createPythonVerifier } from '../../python/verify/verifier.ts';
import type { JudgedEvidence } from '../../verify/judgement.ts';
import type { Bench, Program, Queries } from '../language-tools.ts';
import { placesIn } from './margins.ts';
import { readyToRun } from './on-disk.ts';

export function queriesOn(
  { checker }: PythonServices,
  subject: PythonSubject,
  margins: string[] = [],
): Queries {
  const { inText, inProgram } = placesIn(margins, 1);
  const file = [pythonProjectOf(subject), subject.path] as const;
  return {
    complete: async (at) => ({ ...(await checker.complete(...file, inProgram(at))), language: 'python' }),
    async hover(at) {
      const found = await checker.hover(...file, inProgram(at));
      return found && { ...found, range: inText(found.range) };
    },
    async completions(at) {
      const { typed, entries } = await checker.completions(...file, inProgram(at));
      return {
        typed,
        entries: entries.map((entry) => ({ ...entry, range: entry.range && inText(entry.range) })),
      };
    },
    completionDetails: (at, name) => checker.completionDetails(...file, inProgram(at), name),
    signatureHelp: (at) => checker.signatureHelp(...file, inProgram(at)),
    definitions: async (at) =>
      (await checker.definitions(...file, inProgram(at))).map((found) =>
        found.path === subject.path ? { ...found, range: inText(found.range) } : found,
      ),
  };
}

export type PythonPart = Pick<Program, 'spans' | 'name' | 'pasted' | 'isHelper' | 'redeclares'> & {
  subject: PythonSubject;
};

export function programOf(bench: Bench, part: PythonPart, margins: string[]): Program {
  const { subject, spans, pasted } = part;
  const verifier = createPythonVerifier(bench.python, bench.lifetime);
  const { findingInText } = placesIn(margins, spans[0]![0]);
  const told = (evidence: JudgedEvidence): JudgedEvidence => ({
    ...evidence,
    findings: evidence.findings.map((found) =>
      !found.path || pasted.includes(found.path) ? findingInText(found) : found,
    ),
    language: 'python',
  });
  return {
    ...part,
    check: async (options) => told(await verifier.check(subject, options)),
    verify: async (options) => told(await verifier.verify(await readyToRun(bench, subject), options)),
    async marks(quick) {
      const { findings } = await bench.python.checker.check(pythonProjectOf(subject), subject.path, {
        quick,
      });
      return told({ findings, versions: [] });
    },
    run: async (options) => ({
      result: await verifier.run(await readyToRun(bench, subject), options),
      language: 'python',
    }),
    queries: queriesOn(bench.python, subject, margins),
  };
}
