import type { Packages } from '../packages/service.ts';
import { queued } from '../runtime/queue.ts';
import type { Runtime } from '../runtime/runtime.ts';
import type { ListRequest } from '../symbols/listing.ts';
import type { Compiler } from '../verify/compiler.ts';
import type { DriftFinder } from '../verify/drift.ts';
import { describeUntyped, listUntyped } from '../verify/dynamic/real-exports.ts';
import { projectOf } from '../verify/subject.ts';
import { createVerifier } from '../verify/verifier.ts';
import { createContents } from './contents.ts';
import { createSourceOpener, type Source } from './open-source.ts';

/** What all the workspaces of a page share. None of it holds a workspace's state. */
export interface Services {
  packages: Packages;
  compiler: Compiler;
  findDrift: DriftFinder;
  sandbox: Runtime;
  now: () => number;
}

export function createWorkspace(services: Services) {
  const { packages, compiler, findDrift } = services;
  const lifetime = new AbortController();
  const contents = createContents(packages.install);
  const sandbox = queued(services.sandbox);
  const verifier = createVerifier({
    packages,
    compiler,
    findDrift,
    sandbox,
    runtime: sandbox,
    lifetime: lifetime.signal,
  });
  const openSource = createSourceOpener(packages.install, compiler);

  return {
    services,
    contents,
    verifier,
    lifetime: lifetime.signal,

    open: async (source: Source, signal?: AbortSignal) =>
      openSource(await contents.settled(), source, signal),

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

    async dispose() {
      lifetime.abort();
    },
  };
}

export type Workspace = ReturnType<typeof createWorkspace>;
