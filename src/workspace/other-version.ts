import { printSpec, type Spec } from '../packages/spec.ts';
import type { Setting } from '../verify/subject.ts';
import type { Source } from './open-source.ts';
import { createWorkspace, type Workspace } from './workspace.ts';

/** Verifies a file with one package at another version. That happens in a copy, so the workspace stays as it is. */
export async function verifyOnOtherVersion(
  { services, choice, policy }: Workspace,
  setting: Setting,
  source: Source,
  spec: Spec,
  signal: AbortSignal,
) {
  const copy = createWorkspace(services, { runtime: choice.get(), policy: policy.get() });
  try {
    copy.contents.replace(setting);
    const { dependencies } = await copy.contents.changePackages({ add: [printSpec(spec)] }, { signal });
    const { version } = dependencies.find(({ name }) => name === spec.alias)!;
    const result = await copy.verify({ ...source, holds: spec.alias }, { signal, driftWaitMs: 0 });
    return { ...result, spec: { ...spec, range: version } };
  } finally {
    void copy.dispose();
  }
}
