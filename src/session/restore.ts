import { fromBase64 } from '../core/base64.ts';
import { declaredIn, manifestsIn, pinsIn } from '../packages/lockfile.ts';
import type { InstallOptions } from '../workspace/contents.ts';
import type { Workspace } from '../workspace/workspace.ts';
import type { Session } from './format.ts';

/** Installs what a session had into the workspace that holds its lockfile, and says which versions differ. */
export async function restorePackages(
  { contents, services }: Workspace,
  session: Session,
  options?: InstallOptions,
) {
  const { pins, lockfile } = session;
  if (!declaredIn(lockfile).length) return { warnings: [] };
  const tarballs = [...manifestsIn(lockfile).values()].flatMap(
    ({ integrity }) => session.tarballs[integrity] ?? [],
  );
  const installation = await contents.changePackages({ pins, tarballs: tarballs.map(fromBase64) }, options);

  const had = pins ?? pinsIn(lockfile);
  const has = pinsIn(installation.lockfile);
  const nameOf = (pin: string) => pin.slice(0, pin.lastIndexOf('@'));
  const differences = had
    .filter((pin) => !has.includes(pin))
    .flatMap((pin) => {
      const instead = has.filter((other) => nameOf(other) === nameOf(pin));
      return instead.length ? `${instead.join(' and ')} in place of ${pin}` : [];
    });
  const note = differences.length
    ? [`These versions differ from the original's: ${differences.join(', ')}.`]
    : [];
  return { warnings: [...note, ...installation.warnings] };
}
