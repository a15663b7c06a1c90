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
import {
  createVerifier,
  type Verification,
  type VerifierParts,
  type VerifyOptions,
} from '../verify/verifier.ts';
import { createContents, type Contents } from './contents.ts';
import { createSourceOpener, type Source } from './open-source.ts';
import { deniedBuiltins, guardInstall, policySchema } from './policy.ts';

export interface ModelToLoad {
  /** A GGUF file, or its address. */
  source: string | Blob;
  contextTokens: number;
  onProgress(loaded: number, total: number): void;
  signal?: AbortSignal;
}

/** What all the workspaces of a page share. None of it holds a workspace's state. */
export interface Services extends Runtimes {
  packages: Packages;
  compiler: Compiler;
  findDrift: DriftFinder;
  fetch: typeof fetch;
  isAnswering(address: string): Promise<boolean>;
  /** Gives a `fetch` that answers as an OpenAI-compatible server does. */
  loadModel(model: ModelToLoad): Promise<typeof fetch>;
  now: () => number;
}

const optionsSchema = z.object({
  runtime: z.enum(RUNTIME_CHOICES).default('auto'),
  policy: policySchema.default({}),
  /** A project's versions, as `name@version`, which every install prefers. */
  pins: z.array(z.string()).optional(),
});
export type WorkspaceOptions = z.input<typeof optionsSchema>;

/** The two ways in which a workspace reaches beyond itself. */
export interface Reach {
  install: Packages['install'];
  runtime: Runtime;
}

/** What the tools ask of some contents. */
function operationsOn(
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
      return describeUntyped(verifier.sandboxFor(setting, signal), module, symbol, description.version);
    },
  };
}

export function createWorkspace(services: Services, given: WorkspaceOptions = {}) {
  const options = optionsSchema.safeParse(given);
  if (!options.success) throw new Failure('INVALID_INPUT', z.prettifyError(options.error));
  const { packages, boot } = services;
  const lifetime = new AbortController();
  const policy = observable(options.data.policy);
  const install: Packages['install'] = (request, ...rest) =>
    guardInstall(packages.install, policy.get())(
      { ...request, pins: request.pins ?? options.data.pins },
      ...rest,
    );
  const contentsWith = createContents();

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

  const shared = {
    services,
    choice,
    policy,
    sandbox,
    lifetime: lifetime.signal,
    canLeaveSandbox: () =>
      choice.get() !== 'sandbox' &&
      boot.state.get().phase === 'ready' &&
      !deniedBuiltins(policy.get()).length,
    dispose: async () => lifetime.abort(),
  };
  const parts = { ...services, sandbox, lifetime: lifetime.signal };
  const reaching = (reach: Reach) => ({
    ...shared,
    ...operationsOn(contentsWith(reach.install), parts, reach),
  });
  return { ...reaching({ install, runtime }), with: reaching };
}

export type Workspace = ReturnType<typeof createWorkspace>;
