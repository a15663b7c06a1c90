import { Failure } from '../core/failure.ts';
import type { Packages } from '../packages/service.ts';
import type { Runtime } from '../runtime/runtime.ts';
import type { ListRequest } from '../symbols/listing.ts';
import { describeUntyped, listUntyped } from '../verify/dynamic/real-exports.ts';
import { bySeverity, verdictOf } from '../verify/finding.ts';
import { projectOf } from '../verify/subject.ts';
import {
  createVerifier,
  type Verification,
  type VerifierParts,
  type VerifyOptions,
} from '../verify/verifier.ts';
import type { Contents } from './contents.ts';
import { createSourceOpener, type Source } from './open-source.ts';

/** The two ways in which a workspace reaches beyond itself. */
export interface Reach {
  install: Packages['install'];
  runtime: Runtime;
}

/** What the tools ask of some contents. */
export function operationsOn(
  contents: Contents,
  parts: Omit<VerifierParts, 'runtime'>,
  { install, runtime }: Reach,
) {
  const { compiler } = parts;
  const verifier = createVerifier({ ...parts, runtime });
  const openSource = createSourceOpener(install, compiler);
  const open = async (source: Source, signal?: AbortSignal) =>
    openSource(await contents.settled(), source, { signal });

  return {
    contents,
    verifier,
    install,
    runtime,
    open,

    /** A file as it is now, for the editor, which neither waits for an install nor starts one. */
    peek: async (path: string) => (await openSource(contents.get(), { path }, { mayBorrow: false })).subject,

    async verify(source: Source, options: VerifyOptions): Promise<Verification> {
      const { subject, notes } = await open(source, options.signal);
      if (!subject.files[subject.path]!.trim())
        throw new Failure('INVALID_INPUT', 'There is no code to verify.');
      const { findings, run } = await verifier.verify(subject, options);
      const all = [...notes, ...findings].sort(bySeverity);
      return { verdict: verdictOf(all, run?.exitCode), findings: all, run };
    },

    async listSymbols(request: ListRequest, signal?: AbortSignal) {
      const setting = await contents.settled();
      const listing = await compiler.list(projectOf(setting), request);
      if (!('untyped' in listing)) return listing;
      return listUntyped(verifier.sandboxFor(setting, signal), request, listing.version);
    },

    async describeSymbol(module: string, symbol: string, maxChars?: number, signal?: AbortSignal) {
      const setting = await contents.settled();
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
