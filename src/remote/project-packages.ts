import { hasCode } from '../core/failure.ts';
import { splitSpecifier } from '../packages/names.ts';
import { parseSpec } from '../packages/spec.ts';
import { readPastedCode } from '../pasted/code.ts';
import { specifiersIn } from '../pasted/imports.ts';
import { impliedPackages } from '../symbols/setting/frameworks.ts';
import type { Workspace } from '../workspace/workspace.ts';
import type { Project } from './protocol.ts';

/** A project can have a thousand packages, so each is installed only when a call is first about it. */
export async function installWhatIsUsed(
  { contents }: Workspace,
  project: Project,
  input: unknown,
  signal?: AbortSignal,
) {
  const { code, path, module } = Object(input) as Record<string, unknown>;
  const { files, installation } = await contents.settled();
  const texts = [code, ...(code || path ? Object.values(files) : [])].filter(
    (text) => typeof text === 'string',
  );
  const named = [module, typeof path === 'string' && path.split('node_modules/')[1]].filter(
    (text) => typeof text === 'string',
  );
  const codes = texts.map((text) => readPastedCode(text).code);
  const used = [...codes.flatMap(specifiersIn), ...codes.flatMap(impliedPackages), ...named].map(
    (specifier) => splitSpecifier(specifier).name,
  );
  const wanted = project.packages.filter((spec) => {
    const { alias } = parseSpec(spec);
    return used.includes(alias) && !installation.dependencies.some(({ name }) => name === alias);
  });
  if (!wanted.length) return;
  // Together first, so that they share their peers. One that cannot be had then shows as not installed.
  for (const add of [wanted, ...(wanted.length > 1 ? wanted.map((spec) => [spec]) : [])]) {
    try {
      await contents.changePackages({ add }, { signal });
      if (add === wanted) return;
    } catch (error) {
      if (hasCode(error, 'REGISTRY_UNREACHABLE', 'CANCELLED')) throw error;
    }
  }
}
