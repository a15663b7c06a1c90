import { z } from 'zod';
import { Failure } from '../core/failure.ts';
import { observable } from '../core/observable.ts';
import { warnOfUnknownOptions } from '../core/unknown-options.ts';
import { isLarge } from '../packages/archive.ts';
import type { Packages } from '../packages/service.ts';
import type { PythonRun } from '../python/runtime/observed.ts';
import { chosenRuntime } from '../runtime/choose.ts';
import { createRunQueue } from '../runtime/queue.ts';
import { RUNTIME_CHOICES, type RunRequest, type Runtime, type RuntimeChoice } from '../runtime/runtime.ts';
import { createLender } from './companions.ts';
import { createContents, type Holdings } from './contents.ts';
import type { Reach } from './language-tools.ts';
import { operationsOn } from './operations.ts';
import { deniedBuiltins, guardInstall, guardPythonInstall, policySchema } from './policy.ts';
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
  warnOfUnknownOptions(given, Object.keys(optionsSchema.shape));
  const { packages, boot } = services;
  const lifetime = new AbortController();
  const policy = observable(options.data.policy);
  let hadLargePackage = false;
  const install: Packages['install'] = async (request, ...rest) => {
    const guarded = guardInstall(packages.install, policy.get(), held().installation);
    const installation = await guarded({ ...request, pins: request.pins ?? options.data.pins }, ...rest);
    hadLargePackage ||= installation.packages.some(isLarge);
    return installation;
  };
  const installPython: Reach['installPython'] = (...given) =>
    guardPythonInstall(services.python.packages, policy.get(), held().python)(...given);
  const contentsWith = createContents();
  const held = (): Holdings => contentsWith({ install, installPython }).get();

  const choice = observable<RuntimeChoice>(options.data.runtime);
  choice.subscribe((chosen) => chosen === 'sandbox' || boot.start());
  const queued = createRunQueue();
  const sandbox: Runtime = queued({
    run: (request: RunRequest) =>
      services.sandbox.run({ ...request, deniedBuiltins: deniedBuiltins(policy.get()) }),
  });
  const chosen = chosenRuntime({ ...services, sandbox }, choice.get);
  /** Only the sandbox can enforce a policy's rules for built-ins. */
  const hasRulesForBuiltins = () => deniedBuiltins(policy.get()).length > 0;
  /** Where a program for Node would run now. */
  function nextRuntime() {
    const isReady = choice.get() === 'auto' && boot.state.get().phase === 'ready';
    return !hasRulesForBuiltins() && (choice.get() === 'webcontainer' || isReady)
      ? 'webcontainer'
      : 'sandbox';
  }
  const runtime: Runtime = {
    run: async (request) =>
      choice.get() !== 'sandbox' && hasRulesForBuiltins()
        ? {
            ...(await sandbox.run(request)),
            why: "Only the sandbox can enforce the policy's rules for built-ins.",
          }
        : chosen.run(request),
  };

  async function runPython(request: PythonRun) {
    if (hasRulesForBuiltins())
      throw new Failure(
        'RUNTIME_UNAVAILABLE',
        "This workspace's policy has rules for Node's built-ins, which Python cannot be held to, so no Python is run. Only the user can change the policy.",
      );
    return services.python.runtime.run(request);
  }

  const shared = {
    choice,
    policy,
    sandbox,
    nextRuntime,
    canLeaveSandbox: () => nextRuntime() === 'webcontainer' && boot.state.get().phase === 'ready',
    async dispose() {
      lifetime.abort();
      if (hadLargePackage) void services.compiler.forgetLarge().catch(() => {});
    },
  };
  const pythonRuntime = queued({ run: runPython });
  const own = { install, installPython, runtime, lending: createLender(install) };

  /** The operations as one call sees them, which `signal` ends. An agent's has its own ways to reach out. */
  function during(signal: AbortSignal, other?: Reach) {
    const { lending, ...reach } = other ? { ...other, lending: createLender(other.install) } : own;
    const serving = { ...services, ...services.onBehalfOf?.({ lifetime: lifetime.signal, signal }) };
    const python = { ...serving.python, runtime: pythonRuntime };
    const parts = { services: serving, python, sandbox, lending, lifetime: lifetime.signal };
    return { ...shared, ...operationsOn(contentsWith(reach), parts, reach) };
  }
  return { ...during(lifetime.signal), during };
}

export type Workspace = ReturnType<typeof createWorkspace>;
