import ts from 'typescript';
import { emptyLockfile, lockfileSchema } from '../packages/lockfile.ts';
import { typesPackageOf } from '../packages/names.ts';
import { isPopular } from '../packages/reputation.ts';
import type { Packages } from '../packages/service.ts';
import type { Store } from '../packages/store.ts';
import type { InstalledPackage, ProjectView } from '../symbols/project.ts';
import { hostOver } from './configs.ts';
import type { Disk } from './disk.ts';
import { installedFrom, placeTree, shelfIn } from './installed.ts';
import { namesInHome } from './mentions.ts';
import { joinPlacements, type Made } from './placement.ts';
import { declaredFor, type Home } from './repository.ts';

const MAY_BE_JAVASCRIPT = /\.([cm]?jsx?|vue|svelte)$/;

/** Whether a package has no types here, and a well-known `@types` package. Asking for any other would tell its name. */
async function mayBorrowTypes(view: ProjectView, home: string, alias: string) {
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

async function borrowTypes(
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

/** Plain JavaScript projects seldom install `@types`, without which nothing could be said of such packages. */
export async function supplyTypes(
  disk: Disk,
  view: ProjectView,
  home: Home,
  names: Set<string>,
  packages: Packages,
  store: Store,
): Promise<Made> {
  const covers = Object.keys(declaredFor(disk, home)).filter(
    (alias) => names.has(alias) || namesInHome(disk, home, MAY_BE_JAVASCRIPT).has(alias),
  );
  const aliases: string[] = [];
  for (const alias of covers) if (await mayBorrowTypes(view, home.folder, alias)) aliases.push(alias);
  try {
    return {
      covers,
      notes: [],
      placement: aliases.length
        ? await borrowTypes(view, home.folder, aliases, packages, store)
        : joinPlacements(),
    };
  } catch {
    const note = `No types are installed for ${aliases.join(', ')}, and none could be fetched, so their use was not checked.`;
    return { covers, notes: [note], placement: joinPlacements() };
  }
}
