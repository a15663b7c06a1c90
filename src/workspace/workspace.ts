import { z } from 'zod';
import { Failure } from '../core/failure.ts';
import { observable } from '../core/observable.ts';
import type { Installation } from '../packages/installer.ts';
import type { Packages } from '../packages/service.ts';
import { chosenRuntime } from '../runtime/choose.ts';
import { queued } from '../runtime/queue.ts';
import { RUNTIME_CHOICES, type Runtime, type RuntimeChoice } from '../runtime/runtime.ts';
import { createContents } from './contents.ts';
import { operationsOn, type Reach } from './operations.ts';
import { deniedBuiltins, guardInstall, policySchema } from './policy.ts';
import type { Services } from './services.ts';

const optionsSchema = z.object({
  runtime: z.enum(RUNTIME_CHOICES).default('auto'),
  policy: policySchema.default({}),
  /** A project's versions, as `name@version`, which every install prefers. */
  pins: z.array(z.string()).optional(),
});
export type WorkspaceOptions = z.input<typeof optionsSchema>;

export function createWorkspace(services: Services, given: WorkspaceOptions = {}) {
  const options = optionsSchema.safeParse(given);
  if (!options.success) throw new Failure('INVALID_INPUT', z.prettifyError(options.error));
  const { packages, boot } = services;
  const lifetime = new AbortController();
  const policy = observable(options.data.policy);
  const install: Packages['install'] = (request, ...rest) =>
    guardInstall(
      packages.install,
      policy.get(),
      installed(),
    )({ ...request, pins: request.pins ?? options.data.pins }, ...rest);
  const contentsWith = createContents();
  const installed = (): Installation => contentsWith(install).get().installation;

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
