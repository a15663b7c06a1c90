import { fromBase64 } from '../core/base64.ts';
import { hasCode, type Failure } from '../core/failure.ts';
import { emptyInstallation } from '../packages/installer.ts';
import { declaredIn, lockfileOf, manifestsIn, pinsIn } from '../packages/lockfile.ts';
import { printSpec } from '../packages/spec.ts';
import type { InstallOptions } from '../workspace/contents.ts';
import type { Workspace } from '../workspace/workspace.ts';
import type { Session } from './format.ts';

const isForGood = (error: unknown) =>
  hasCode(error, 'PACKAGE_NOT_FOUND', 'VERSION_NOT_FOUND', 'POLICY_DENIED', 'UNSUPPORTED_SPEC');

/** Each wanted package that cannot be had even on its own, with the reason. */
async function unavailable({ install }: Workspace, { lockfile, pins }: Session, signal?: AbortSignal) {
  const outcomes = declaredIn(lockfile).map((spec) =>
    install({ lockfile: lockfileOf([printSpec(spec)], lockfile), pins }, undefined, signal).then(
      () => [],
      (error: unknown) => (isForGood(error) ? [{ alias: spec.alias, why: (error as Failure).message }] : []),
    ),
  );
  return (await Promise.all(outcomes)).flat();
}

function differences(had: string[], has: string[]) {
  const nameOf = (pin: string) => pin.slice(0, pin.lastIndexOf('@'));
  const changed = had
    .filter((pin) => !has.includes(pin))
    .flatMap((pin) => {
      const instead = has.filter((other) => nameOf(other) === nameOf(pin));
      return instead.length ? `${instead.join(' and ')} in place of ${pin}` : [];
    });
  return changed.length ? [`These versions differ from the original's: ${changed.join(', ')}.`] : [];
}

/** The lockfile is there before its packages are, so that a failed install loses none of it. */
export const loadInto = ({ contents }: Workspace, { files, lockfile }: Session) =>
  contents.replace({ files, installation: { ...emptyInstallation(), lockfile } });

/** Installs what a session had into the workspace that holds its lockfile, and says where the result differs. */
export async function restorePackages(workspace: Workspace, session: Session, options: InstallOptions = {}) {
  const { pins, lockfile } = session;
  if (!declaredIn(lockfile).length) return { warnings: [] };
  const locked = [...manifestsIn(lockfile).values()];
  const tarballs = locked.flatMap(({ integrity }) => session.tarballs[integrity] ?? []).map(fromBase64);
  // A tree that was made with its peers keeps them, whatever the default is here.
  const legacyPeerDeps = locked.length || session.foreign ? (lockfile.legacyPeerDeps ?? false) : undefined;
  const install = (remove: string[] = []) =>
    workspace.contents.changePackages({ pins, tarballs, remove, legacyPeerDeps }, options);

  let leftOut: { alias: string; why: string }[] = [];
  const installation = await install().catch(async (error: unknown) => {
    // A link or a project goes on without what cannot be had. Saved work loses nothing unless the user says so.
    if (locked.length || !isForGood(error)) throw error;
    leftOut = await unavailable(workspace, session, options.signal);
    return install(leftOut.map(({ alias }) => alias));
  });
  return {
    warnings: [
      ...leftOut.map(({ alias, why }) => `Left out ${alias}: ${why}`),
      ...differences(pins ?? pinsIn(lockfile), pinsIn(installation.lockfile)),
      ...installation.warnings,
    ],
  };
}
