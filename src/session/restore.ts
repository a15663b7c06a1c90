import { fromBase64 } from '../core/base64.ts';
import { hasCode, onScreen } from '../core/failure.ts';
import { emptyInstallation } from '../packages/installer.ts';
import { declaredIn, lockfileOf, manifestsIn, type Lockfile } from '../packages/lockfile.ts';
import { printSpec } from '../packages/spec.ts';
import type { InstallOptions } from '../workspace/contents.ts';
import type { Workspace } from '../workspace/workspace.ts';
import type { Session } from './format.ts';

const isForGood = (error: unknown) =>
  hasCode(error, 'PACKAGE_NOT_FOUND', 'VERSION_NOT_FOUND', 'POLICY_DENIED', 'UNSUPPORTED_SPEC');

/** Each wanted package that cannot be had even on its own, with the reason. */
async function unavailable({ install }: Workspace, lockfile: Lockfile, signal?: AbortSignal) {
  const outcomes = declaredIn(lockfile).map((spec) =>
    install(
      { lockfile: { ...lockfile, packages: lockfileOf([printSpec(spec)]).packages } },
      undefined,
      signal,
    ).then(
      () => [],
      (error: unknown) => (isForGood(error) ? [{ alias: spec.alias, why: onScreen(error) }] : []),
    ),
  );
  return (await Promise.all(outcomes)).flat();
}

/** The lockfile is there before its packages are, so that a failed install loses none of it. */
export const loadInto = ({ contents }: Workspace, { files, lockfile }: Session) =>
  contents.replace({ files, installation: { ...emptyInstallation(), lockfile } });

/** Installs what the lockfile of a session's workspace asks for, and says where the result differs. */
export const restorePackages = (
  workspace: Workspace,
  session: Pick<Session, 'tarballs' | 'foreign'>,
  options: InstallOptions = {},
) =>
  workspace.contents.withPackages(async (changePackages) => {
    const { lockfile } = workspace.contents.get().installation;
    if (!declaredIn(lockfile).length) return { warnings: [] };
    const locked = [...manifestsIn(lockfile).values()];
    const tarballs = locked.flatMap(({ integrity }) => session.tarballs[integrity] ?? []).map(fromBase64);
    // A tree that was made with its peers keeps them, whatever the default is here.
    const isSettled = locked.length || (session.foreign && !lockfile.expected?.isProject);
    const legacyPeerDeps = isSettled ? (lockfile.legacyPeerDeps ?? false) : undefined;
    const install = (remove: string[] = []) => changePackages({ tarballs, remove, legacyPeerDeps });

    let leftOut: { alias: string; why: string }[] = [];
    const { warnings } = await install().catch(async (error: unknown) => {
      // A link or a project goes on without what cannot be had. Saved work loses nothing unless the user says so.
      if (locked.length || !isForGood(error)) throw error;
      leftOut = await unavailable(workspace, lockfile, options.signal);
      return install(leftOut.map(({ alias }) => alias));
    });
    return { warnings: [...leftOut.map(({ alias, why }) => `Left out ${alias}: ${why}`), ...warnings] };
  }, options);
