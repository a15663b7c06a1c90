import { z } from 'zod';
import { Failure } from '../core/failure.ts';
import { observable } from '../core/observable.ts';
import type { Packages } from '../packages/service.ts';
import { chosenRuntime, type Runtimes } from '../runtime/choose.ts';
import { queued } from '../runtime/queue.ts';
import { RUNTIME_CHOICES, type Runtime, type RuntimeChoice } from '../runtime/runtime.ts';
import type { ListRequest } from '../symbols/listing.ts';
import type { Compiler } from '../verify/compiler.ts';
import type { DriftFinder } from '../verify/drift.ts';
import { describeUntyped, listUntyped } from '../verify/dynamic/real-exports.ts';
import { bySeverity, verdictOf } from '../verify/finding.ts';
import { projectOf } from '../verify/subject.ts';
import { createVerifier, type Verification, type VerifyOptions } from '../verify/verifier.ts';
import { createContents } from './contents.ts';
import { createSourceOpener, type Source } from './open-source.ts';
import { deniedBuiltins, guardInstall, policySchema } from './policy.ts';

/** What all the workspaces of a page share. None of it holds a workspace's state. */
export interface Services extends Runtimes {
  packages: Packages;
  compiler: Compiler;
  findDrift: DriftFinder;
  fetch: typeof fetch;
  now: () => number;
}

const optionsSchema = z.object({
  runtime: z.enum(RUNTIME_CHOICES).default('auto'),
  policy: policySchema.default({}),
});
export type WorkspaceOptions = z.input<typeof optionsSchema>;

export function createWorkspace(services: Services, given: WorkspaceOptions = {}) {
  const options = optionsSchema.safeParse(given);
  if (!options.success) throw new Failure('INVALID_INPUT', z.prettifyError(options.error));
  const { packages, compiler, findDrift, boot } = services;
  const lifetime = new AbortController();
  const policy = observable(options.data.policy);
  const install: Packages['install'] = (...args) => guardInstall(packages.install, policy.get())(...args);
  const contents = createContents(install);
  const openSource = createSourceOpener(install, compiler);

  const choice = observable<RuntimeChoice>(options.data.runtime);
  choice.subscribe((chosen) => chosen === 'sandbox' || boot.start());
  const sandbox = queued({
    run: (request) => services.sandbox.run({ ...request, deniedBuiltins: deniedBuiltins(policy.get()) }),
  });
  const chosen = chosenRuntime({ ...services, sandbox }, choice.get);
  const runtime: Runtime = {
    run: async (request) =>
      choice.get() !== 'sandbox' && deniedBuiltins(policy.get()).length
        ? {
            ...(await sandbox.run(request)),
            why: "Only the sandbox can enforce the policy's rules for built-ins.",
          }
        : chosen.run(request),
  };
  const verifier = createVerifier({
    packages,
    compiler,
    findDrift,
    sandbox,
    runtime,
    lifetime: lifetime.signal,
  });
  const open = async (source: Source, signal?: AbortSignal) =>
    openSource(await contents.settled(), source, { signal });

  return {
    services,
    contents,
    verifier,
    choice,
    policy,
    install,
    open,
    lifetime: lifetime.signal,

    /** A file as it is now, for the editor, which neither waits for an install nor starts one. */
    peek: async (path: string) => (await openSource(contents.get(), { path }, { mayBorrow: false })).subject,

    async verify(source: Source, options: VerifyOptions): Promise<Verification> {
      const { subject, notes } = await open(source, options.signal);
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
      return describeUntyped(verifier.sandboxFor(setting, signal), module, symbol, description.version);
    },

    dispose: async () => lifetime.abort(),
  };
}

export type Workspace = ReturnType<typeof createWorkspace>;
