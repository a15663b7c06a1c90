import { Failure, hasCode } from '../core/failure.ts';
import { parseSpec } from '../packages/spec.ts';
import type { Runtime } from '../runtime/runtime.ts';
import { finding } from '../verify/finding.ts';
import { judge, type JudgedEvidence } from '../verify/judgement.ts';
import { projectOf } from '../verify/subject.ts';
import { createVerifier, type VerifyOptions } from '../verify/verifier.ts';
import type { Lender } from './companions.ts';
import type { Contents, Holdings } from './contents.ts';
import type { Bench, OpenOptions, Program, Programs, Reach } from './language-tools.ts';
import { languagesOf, TOOLS_OF } from './languages.ts';
import { assertOneProgram, createSourceOpener, partAt, soleSubjectOf } from './open-source.ts';
import type { Opened, Source } from './source.ts';

/** What goes wrong with a text's second language is told, and takes nothing from the answer about its first. */
function asFinding(error: unknown) {
  if (!(error instanceof Failure) || error.code === 'CANCELLED') throw error;
  return finding('not-checked', { detail: `The text's Python was not checked. ${error.message}` });
}

/** What the tools ask of some contents. */
export function operationsOn(
  contents: Contents,
  {
    sandbox,
    lending,
    ...parts
  }: Pick<Bench, 'services' | 'python' | 'lifetime'> & { sandbox: Runtime; lending: Lender },
  reach: Reach,
) {
  const { services, lifetime } = parts;
  const { compiler, folder } = services;
  const runtimes = { runtime: lending(reach.runtime), sandbox: lending(sandbox) };
  const verifier = createVerifier({ ...services, ...runtimes, lifetime });
  const openTypeScript = createSourceOpener(reach.install, compiler, folder, reach.byAgent);
  const bench: Bench = { ...parts, ...reach, contents, verifier, openTypeScript };

  const openParts = async (source: Source, signal?: AbortSignal, mayBorrow?: boolean) =>
    openTypeScript(await contents.settled(), source, { signal, mayBorrow });

  /** The programs of each language that a source has code in. With `firstOnly`, those of the first such language. */
  async function openAll(setting: Holdings, source: Source, options: OpenOptions, firstOnly = false) {
    const opened: Programs[] = [];
    const refusals: unknown[] = [];
    for (const language of languagesOf(setting, source, folder))
      try {
        if (!firstOnly || !opened.length)
          opened.push(await TOOLS_OF[language].open(bench, setting, source, options));
      } catch (error) {
        if (hasCode(error, 'INVALID_INPUT')) refusals.push(error);
        else if (opened.length) opened.push({ programs: [], notes: [asFinding(error)] });
        else throw error;
      }
    if (!opened.length) throw refusals[0];
    return opened;
  }

  const openSettled = async (source: Source, signal?: AbortSignal, firstOnly?: boolean) =>
    openAll(await contents.settled(), source, { signal }, firstOnly);
  /** A file as it is now, for the editor, which neither waits for an install nor starts one. */
  const openNow = (source: Source) => openAll(contents.get(), source, { mayBorrow: false });
  const programsIn = (opened: Programs[]) => opened.flatMap(({ programs }) => programs);

  async function judgeEach(opened: Programs[], how: 'check' | 'verify', options: VerifyOptions) {
    const evidence: JudgedEvidence[] = [];
    for (const program of programsIn(opened)) {
      const isFirst = opened[0]!.programs.includes(program);
      const expectStdout = isFirst && !program.isHelper ? options.expectStdout : undefined;
      evidence.push(
        await program[how]({ ...options, expectStdout }).catch((error: unknown) =>
          isFirst
            ? Promise.reject(error)
            : { findings: [asFinding(error)], versions: [], language: 'python' as const },
        ),
      );
    }
    const notes = opened.flatMap((each) => each.notes);
    return { ...judge(programsIn(opened), evidence, notes, how === 'verify'), notes: opened[0]!.setUp };
  }

  return {
    ...bench,
    openParts,

    /** The one program of TypeScript in a source. */
    async open(source: Source, signal?: AbortSignal) {
      const opened = await openParts(source, signal);
      return { subject: soleSubjectOf(opened), notes: opened.notes };
    },

    /** The one program in a source, for a tool that cannot give an answer for each. */
    async openProgram(source: Source, signal?: AbortSignal) {
      const [{ programs, notes }] = (await openSettled(source, signal, true)) as [Programs];
      assertOneProgram(programs);
      return { program: programs.findLast(({ isHelper }) => !isHelper) ?? programs.at(-1)!, notes };
    },

    openAt: async (source: Source, line: number, signal?: AbortSignal): Promise<Program> =>
      partAt(programsIn(await openSettled(source, signal)), line),

    peekAt: async (source: Source, line: number): Promise<Program> =>
      partAt(programsIn(await openNow(source)), line),

    async hasPage(source: Source) {
      if (!languagesOf(contents.get(), source).includes('typescript')) return false;
      const subject = soleSubjectOf(await openTypeScript(contents.get(), source, { mayBorrow: false }));
      return compiler.hasPage(projectOf(subject), subject.path);
    },

    /** What the checkers alone say of a file, for the editor's marks. */
    async marksIn(source: Source, quick: boolean) {
      // Verify borrows the version that an install line names. Marks from the installed one would contradict it.
      const programs = programsIn((await openNow(source)).filter((each) => !each.wantsOtherVersion));
      const evidence = [];
      for (const program of programs) evidence.push(await program.marks(quick));
      return programs.length ? judge(programs, evidence, [], false) : undefined;
    },

    check: async (source: Source, options: VerifyOptions) =>
      judgeEach(await openSettled(source, options.signal), 'check', options),

    /** For many files: the compiler is asked now, and the answer waits for other versions until a time that all share. */
    async startCheck({ parts, notes }: Opened, options: VerifyOptions) {
      const started: Awaited<ReturnType<typeof verifier.startCheck>>[] = [];
      for (const { subject } of parts) started.push(await verifier.startCheck(subject, options));
      return async (waitUntil: number) =>
        judge(parts, await Promise.all(started.map((conclude) => conclude(waitUntil))), notes, false);
    },

    async verify(source: Source, options: VerifyOptions) {
      const opened = await openSettled(source, options.signal);
      if (programsIn(opened).every(({ subject }) => !subject.files[subject.path]!.trim()))
        throw new Failure('INVALID_INPUT', 'There is no code to verify.');
      return judgeEach(opened, 'verify', options);
    },

    /** Whether the project on disk, if there is one, has such a package. */
    projectHas: async (spec: string) =>
      (await folder?.provides(spec, folder.folderFor([parseSpec(spec).alias]), 'main.ts')) ?? false,
  };
}
