import { Failure } from '../core/failure.ts';
import type { Packages } from '../packages/service.ts';
import { parseSpec } from '../packages/spec.ts';
import type { Runtime } from '../runtime/runtime.ts';
import { isPlainWords, type Listing, type ListRequest } from '../symbols/listing.ts';
import { describeUntyped, listUntyped } from '../verify/dynamic/real-exports.ts';
import { judge } from '../verify/judgement.ts';
import { projectOf, type Setting } from '../verify/subject.ts';
import { createVerifier, type VerifierParts, type VerifyOptions } from '../verify/verifier.ts';
import { createLender } from './companions.ts';
import type { Contents } from './contents.ts';
import { findSymbols } from './find-symbols.ts';
import type { Folder } from './folder.ts';
import { createSourceOpener, isImported, soleSubjectOf, type Opened, type Source } from './open-source.ts';
import type { Services } from './services.ts';

const partAt = ({ parts }: Opened, line = 1) =>
  parts.findLast(({ spans }) => spans.some(([first, last]) => line >= first && line <= last)) ?? parts[0]!;

/** The two ways in which a workspace reaches beyond itself. */
export interface Reach {
  install: Packages['install'];
  runtime: Runtime;
  /** It is an agent that reaches in these ways. */
  byAgent?: boolean;
}

/** What the tools ask of some contents. */
export function operationsOn(
  contents: Contents,
  parts: Omit<VerifierParts, 'runtime'> & Pick<Services, 'meaning'> & { folder?: Folder },
  { install, runtime, byAgent }: Reach,
) {
  const { compiler, folder } = parts;
  const lending = createLender(install);
  const verifier = createVerifier({ ...parts, runtime: lending(runtime), sandbox: lending(parts.sandbox) });
  const openSource = createSourceOpener(install, compiler, folder, byAgent);
  const openParts = async (source: Source, signal?: AbortSignal, mayBorrow?: boolean) =>
    openSource(await contents.settled(), source, { signal, mayBorrow });

  /** The contents, over the part of a project on disk that has the module. */
  async function settingFor(module: string): Promise<Setting> {
    const setting = await contents.settled();
    const chosen = folder?.folderFor([module]);
    await folder?.prepare(chosen!, 'main.ts', JSON.stringify(module));
    return { ...setting, folder: chosen };
  }

  /** A file as it is now, for the editor, which neither waits for an install nor starts one. */
  const peekParts = (source: Source) => openSource(contents.get(), source, { mayBorrow: false });

  async function judgeEach({ parts, notes, setUp }: Opened, how: 'check' | 'verify', options: VerifyOptions) {
    const evidence = [];
    for (const part of parts) {
      const isHelper = parts.length > 1 && isImported(part, parts);
      const expectStdout = isHelper ? undefined : options.expectStdout;
      evidence.push(
        await verifier[how]({ ...part.subject, isImported: isHelper }, { ...options, expectStdout }),
      );
    }
    return { ...judge(parts, evidence, notes, how === 'verify'), notes: setUp };
  }

  return {
    contents,
    verifier,
    install,
    runtime,
    openParts,

    async open(source: Source, signal?: AbortSignal) {
      const opened = await openParts(source, signal);
      return { subject: soleSubjectOf(opened), notes: opened.notes };
    },

    openAt: async (source: Source, line: number, signal?: AbortSignal) =>
      partAt(await openParts(source, signal), line).subject,

    peek: async (source: Source, line: number) => partAt(await peekParts(source), line),

    async hasPage(source: Source) {
      const subject = soleSubjectOf(await peekParts(source));
      return compiler.hasPage(projectOf(subject), subject.path);
    },

    /** What the compiler alone says of a file, for the editor's marks. */
    async marksIn(source: Source, quick: boolean) {
      const { parts } = await peekParts(source);
      const evidence = [];
      for (const { subject } of parts) {
        const { findings, target } = await compiler.check(projectOf(subject), subject.path, {
          quick,
          isExcerpt: subject.isExcerpt,
        });
        evidence.push({ findings, target: target.name, versions: [] });
      }
      return judge(parts, evidence, [], false);
    },

    check: async (source: Source, options: VerifyOptions) =>
      judgeEach(await openParts(source, options.signal), 'check', options),

    /** For many files: the compiler is asked now, and the answer waits for other versions until a time that all share. */
    async startCheck({ parts, notes }: Opened, options: VerifyOptions) {
      const started: Awaited<ReturnType<typeof verifier.startCheck>>[] = [];
      for (const { subject } of parts) started.push(await verifier.startCheck(subject, options));
      return async (waitUntil: number) =>
        judge(parts, await Promise.all(started.map((conclude) => conclude(waitUntil))), notes, false);
    },

    async verify(source: Source, options: VerifyOptions) {
      const opened = await openParts(source, options.signal);
      if (opened.parts.every(({ subject }) => !subject.files[subject.path]!.trim()))
        throw new Failure('INVALID_INPUT', 'There is no code to verify.');
      return judgeEach(opened, 'verify', options);
    },

    async listSymbols(request: ListRequest, signal?: AbortSignal): Promise<Listing> {
      const setting = await settingFor(request.module);
      const [project, run, { query = '' }] = [
        projectOf(setting),
        verifier.sandboxFor(setting, signal),
        request,
      ];
      const found =
        isPlainWords(query) && (await findSymbols(parts, project, { ...request, query }, run, signal));
      if (found) return found;
      const listing = await compiler.list(project, request);
      return {
        ...('untyped' in listing ? await listUntyped(run, request, listing.version) : listing),
        ...(isPlainWords(query) && { searchedBy: 'names' }),
      };
    },

    /** Whether the project on disk, if there is one, has such a package. */
    projectHas: async (spec: string) =>
      (await folder?.provides(spec, folder.folderFor([parseSpec(spec).alias]), 'main.ts')) ?? false,

    outline: async (module: string, topic: string) =>
      compiler.outline(projectOf(await settingFor(module)), module, topic),

    async describeSymbol(module: string, symbol: string, maxChars?: number, signal?: AbortSignal) {
      const setting = await settingFor(module);
      const description = await compiler.describe(projectOf(setting), module, symbol, maxChars);
      if (!('untyped' in description)) return description;
      return describeUntyped(
        verifier.sandboxFor(setting, signal),
        module,
        symbol,
        description.version,
        maxChars,
      );
    },
  };
}
