import { printSpec } from '../packages/spec.ts';
import type { Holdings } from './contents.ts';
import { TOOLS_OF } from './languages.ts';
import { pinOfPackage, type Package } from './packages.ts';
import type { Source } from './source.ts';
import { createWorkspace, type Workspace } from './workspace.ts';

/** What `install` takes for a package at a version or a range that was typed. */
export function specOf(
  { name, aliasOf, language }: Pick<Package, 'name' | 'aliasOf' | 'language'>,
  range: string,
) {
  if (language === 'typescript') return printSpec({ alias: name, name: aliasOf ?? name, range });
  return /^\d/.test(range) ? pinOfPackage({ name, version: range, language }) : name + range;
}

/** Verifies a file with one package at another version. That happens in a copy, so the workspace stays as it is. */
export async function verifyOnOtherVersion(
  { services, choice, policy, lifetime }: Workspace,
  setting: Holdings,
  source: Source,
  tried: Pick<Package, 'name' | 'aliasOf' | 'language'>,
  range: string,
  signal: AbortSignal,
) {
  const copy = createWorkspace(services, { runtime: choice.get(), policy: policy.get() });
  try {
    copy.contents.replace(setting);
    const tools = TOOLS_OF[tried.language];
    const wanted =
      range === 'latest' && tried.language === 'python'
        ? (await tools.versions(copy, tried.name))[0]!
        : range;
    const { installed } = await tools.install(copy, [specOf(tried, wanted)], { signal });
    const result = await copy
      .during(AbortSignal.any([signal, lifetime]))
      .verify({ ...source, holds: tried.name }, { signal, driftWaitMs: 0 });
    return { ...result, spec: specOf(tried, installed[0]!.version) };
  } finally {
    void copy.dispose();
  }
}
