import { dirname } from 'pathe';
import { readText } from '../packages/file-view.ts';
import { isComponentFile } from '../symbols/project.ts';
import { configOf, type Seen } from './configs.ts';
import type { Disk } from './disk.ts';
import { isInside } from './paths.ts';
import { placedOver } from './placement.ts';
import { checkoutOf } from './projects.ts';
import { homeAt, homeOf, repositoryOf, type Home } from './repository.ts';
import type { Supplies } from './supplies.ts';

/** The package that a file is in. Without any package.json, `root` stands for it. */
export const homeFor = (disk: Disk, root: string, file: string) =>
  homeOf(disk, dirname(file)) ?? homeAt(disk, isInside(root, file) ? root : dirname(file));

export function seenFrom(disk: Disk, supplies: Supplies, home: Home): Seen {
  const { key: viewKey, placement } = supplies.supplyOf('packages', home);
  return { disk, viewKey, view: disk.memo(`view:${viewKey}`, () => placedOver(disk.view, placement)) };
}

/** A tsconfig.json above a package counts only inside the same checkout. */
const topOf = (disk: Disk, home: Home) =>
  disk.memo(
    `top:${home.folder}`,
    () => checkoutOf(disk, home.folder) ?? repositoryOf(disk, home).root.folder,
  );

/** The tsconfig.json of a file, and whether the project's own compiler would check the file under it. */
export function standingOf(seen: Seen, home: Home, file: string) {
  const { config, isListed } = configOf(seen, file, topOf(seen.disk, home));
  const isTyped = isComponentFile(file)
    ? /<script\b[^>]*\blang=["']?(tsx?|typescript)\b/.test(readText(seen.view, file) ?? '')
    : /\.[cm]?tsx?$/.test(file);
  return {
    config,
    isListed,
    isTypeChecked: isListed && !config?.problem && (isTyped || config?.options.checkJs === true),
  };
}
