import ts from 'typescript';
import { emptyLockfile, lockfileSchema } from '../packages/lockfile.ts';
import { typesPackageOf } from '../packages/names.ts';
import { isPopular } from '../packages/reputation.ts';
import type { Packages } from '../packages/service.ts';
import type { Store } from '../packages/store.ts';
import type { InstalledPackage, ProjectView } from '../symbols/project.ts';
import { hostOver } from './configs.ts';
import { installedFrom, placeTree, shelfIn } from './installed.ts';

/** Whether a package has no types here, and a well-known `@types` package. Asking for any other would tell its name. */
export async function mayBorrowTypes(view: ProjectView, home: string, alias: string) {
  const installed = installedFrom(view, home, alias);
  if (!installed || installed.isLocal || installed.name !== alias || alias.startsWith('@types/'))
    return false;
  const options = { module: ts.ModuleKind.Preserve, moduleResolution: ts.ModuleResolutionKind.Bundler };
  const { resolvedModule } = ts.resolveModuleName(alias, `${home}/main.ts`, options, hostOver(view));
  return (
    Boolean(resolvedModule && /\.[cm]?js$/.test(resolvedModule.extension)) && isPopular(typesPackageOf(alias))
  );
}

async function treeFor(typed: InstalledPackage[], packages: Packages) {
  const found = await Promise.all(
    typed.map(async (release) => {
      const version = await packages.typesVersionFor(release);
      return version ? `${typesPackageOf(release.name)}@${version}` : [];
    }),
  );
  return packages.install({ lockfile: emptyLockfile(), add: found.flat(), legacyPeerDeps: true });
}

/** Plain JavaScript projects seldom install `@types`, without which nothing could be said of such packages. */
export async function borrowTypes(
  view: ProjectView,
  home: string,
  aliases: string[],
  packages: Packages,
  store: Store,
) {
  const typed = aliases.toSorted().map((alias) => installedFrom(view, home, alias)!);
  // The choice is kept, so that the next check gives the same answer and needs no registry.
  const key = `types:${typed.map(({ name, version }) => `${name}@${version}`).join()}`;
  const lockfile = lockfileSchema.safeParse(await store.get(key)).data;
  const tree = await (lockfile ? packages.install({ lockfile }) : treeFor(typed, packages));
  if (!lockfile) await store.set(key, tree.lockfile);
  const direct = tree.dependencies.map(({ name }) => name);
  return placeTree(view, shelfIn(home, 'types'), { packages: tree.packages, direct }, () => [home]);
}
