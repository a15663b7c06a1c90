import type { Language } from '../core/language.ts';
import type { Dependency } from '../packages/installer.ts';
import { declaredIn } from '../packages/lockfile.ts';
import { parseSpec } from '../packages/spec.ts';
import { nameInRequirement } from '../python/environment.ts';
import type { Holdings } from '../workspace/contents.ts';
import type { Reach } from '../workspace/language-tools.ts';
import { packagesOf, pinOfPackage } from '../workspace/packages.ts';
import type { Workspace } from '../workspace/workspace.ts';
import type { ApprovalRequest } from './tool.ts';

type Installed = { dependencies: Dependency[] };

interface OwnPackages {
  /** Those that an agent added to the workspace, for as long as nobody else has changed them. */
  names: Set<string>;
  /** What an agent's install would add. A tree that was only borrowed never becomes the workspace's. */
  proposed: WeakMap<Installed, string[]>;
}
const addedByAgent: Record<Language, WeakMap<Workspace['contents'], OwnPackages>> = {
  typescript: new WeakMap(),
  python: new WeakMap(),
};

function ownPackagesIn(contents: Workspace['contents'], language: Language) {
  if (addedByAgent[language].has(contents)) return addedByAgent[language].get(contents)!;
  const own: OwnPackages = { names: new Set(), proposed: new WeakMap() };
  const versionIn = ({ dependencies }: Installed, name: string) =>
    dependencies.find((each) => each.name === name)?.version;
  let before = packagesOf(contents.get(), language);
  contents.subscribe((holdings: Holdings) => {
    const installed = packagesOf(holdings, language);
    const added = own.proposed.get(installed);
    own.proposed.delete(installed);
    for (const name of own.names) {
      const version = versionIn(installed, name);
      if (!version || (!added && version !== versionIn(before, name))) own.names.delete(name);
    }
    for (const name of added ?? []) own.names.add(name);
    before = installed;
  });
  addedByAgent[language].set(contents, own);
  return own;
}

/** The workspace's installers, which first `need` the user's consent to remove their packages or to add a doubtful one. */
export function guardedInstallers(
  workspace: Workspace,
  need: (request: ApprovalRequest) => Promise<void>,
): Pick<Reach, 'install' | 'installPython'> {
  const { contents } = workspace;

  // Installing only computes a new tree, so the question can come after it, when the warnings are known.
  async function guarded<Result extends Installed>(
    language: Language,
    { asked, removed, wanted }: Record<'asked' | 'removed' | 'wanted', string[]>,
    install: () => Promise<Result>,
  ) {
    const own = ownPackagesIn(contents, language);
    for (const name of removed.filter((each) => !own.names.has(each)))
      await need({ kind: 'delete', question: `Remove your package ${name}?` });
    const installed = await install();
    const had = packagesOf(contents.get(), language).dependencies;
    for (const { name, version, aliasOf, flagged, warnings } of installed.dependencies) {
      const isNew = !had.some(
        (old) => old.name === name && old.version === version && old.aliasOf === aliasOf,
      );
      const pin = pinOfPackage({ name: aliasOf ?? name, version, language });
      if (flagged && isNew && asked.includes(name))
        await need({ kind: 'install', question: `Install ${pin}? ${warnings!.join(' ')}` });
    }
    own.proposed.set(
      installed,
      asked.filter((name) => !wanted.includes(name)),
    );
    return installed;
  }

  return {
    async install(request, ...rest) {
      const { add = [], remove = [], lockfile } = request;
      const asked = add.map((spec) => parseSpec(spec).alias);
      const wanted = declaredIn(lockfile).map(({ alias }) => alias);
      return guarded('typescript', { asked, removed: remove, wanted }, () =>
        workspace.install(request, ...rest),
      );
    },
    installPython(request, ...rest) {
      const { add = [], remove = [] } = request;
      const names = {
        asked: add.map(nameInRequirement),
        removed: remove.map(nameInRequirement),
        wanted: contents.get().python?.lock.requirements.map(nameInRequirement) ?? [],
      };
      return guarded('python', names, () => workspace.installPython(request, ...rest));
    },
  };
}
