import { readStandardLibrary } from '../../build/standard-library.ts';
import { createPackages } from '../../src/packages/service.ts';
import { createBoot } from '../../src/runtime/webcontainer/boot.ts';
import { createWebContainerRuntime } from '../../src/runtime/webcontainer/webcontainer.ts';
import { callTool } from '../../src/tools/table.ts';
import { createCompiler } from '../../src/verify/compiler.ts';
import { createDriftFinder, createHistorian } from '../../src/verify/drift.ts';
import { createWorkspace } from '../../src/workspace/workspace.ts';
import { createStandIn } from './stand-in.ts';

const readBlob = (blob, start, end) => blob.bytesAtHand.subarray(start, end);

/** As a worker's callers see it. */
export const asService = (methods) =>
  Object.fromEntries(
    Object.entries(methods).map(([name, method]) => [name, async (...args) => method(...args)]),
  );

let compiler;

export function packagesFrom(url, options = {}) {
  const kept = options.kept ?? new Map();
  const store = { get: async (key) => kept.get(key), set: async (key, value) => void kept.set(key, value) };
  return createPackages({
    url: url.replace(/\/?$/, '/'),
    relayed: true,
    fetch,
    store,
    readBlob,
    now: Date.now,
    firstRetryMs: 1,
    ...options,
  });
}

/** The product on Node, without a browser. The sandbox needs one, so real Node runs what it would. */
export function servicesOn(url, { quirks, ...overrides } = {}) {
  compiler ??= asService(createCompiler(readStandardLibrary(), readBlob));
  const packages = packagesFrom(url);
  const containers = [];
  const boot = createBoot({
    isIsolated: true,
    load: async () => ({
      boot: async () => (containers.unshift(createStandIn({ registry: url, ...quirks })), containers[0]),
    }),
  });
  const webcontainer = createWebContainerRuntime(boot);
  const findDrift = createDriftFinder(createHistorian(packages, () => compiler));
  return {
    packages,
    compiler,
    findDrift,
    boot,
    webcontainer,
    sandbox: webcontainer,
    containers,
    fetch,
    now: Date.now,
    ...overrides,
  };
}

export function openWorkspace(services, options = { runtime: 'sandbox' }) {
  const workspace = createWorkspace(services, options);
  const call = (tool, input, callOptions) => callTool(workspace, tool, input, callOptions);
  async function value(...args) {
    const observation = await call(...args);
    if (!observation.ok) throw new Error(`${observation.code}: ${observation.message}`);
    return observation.value;
  }
  return { workspace, call, value };
}
