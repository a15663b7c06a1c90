import { fromBase64 } from '../core/base64.ts';
import { hasCode, onScreen } from '../core/failure.ts';
import { emptyInstallation, type InstallRequest } from '../packages/installer.ts';
import { declaredIn, manifestsIn } from '../packages/lockfile.ts';
import { parseSpec, printSpec, type Spec } from '../packages/spec.ts';
import { nameInRequirement } from '../python/environment.ts';
import type { InstallOptions } from '../workspace/contents.ts';
import { awaitingInstall, requestFor } from '../workspace/wanted-lock.ts';
import type { Workspace } from '../workspace/workspace.ts';
import type { Session } from './format.ts';
import { privatePackagesIn } from './private-packages.ts';

/** Whether trying again would fail in the same way. */
const isForGood = (error: unknown) =>
  hasCode(error, 'PACKAGE_NOT_FOUND', 'VERSION_NOT_FOUND', 'POLICY_DENIED', 'UNSUPPORTED_SPEC');

/** Each of `wanted` that cannot be had even on its own, with the error. */
async function unavailable(
  { install }: Workspace,
  request: InstallRequest,
  wanted: Spec[],
  signal?: AbortSignal,
) {
  const outcomes = wanted.map((spec) => {
    const remove = wanted.filter((other) => other !== spec).map(({ alias }) => alias);
    const add = request.add?.filter((each) => parseSpec(each).alias === spec.alias);
    return install({ ...request, add, remove }, undefined, signal).then(
      () => [],
      (error: unknown) => (isForGood(error) ? [{ spec, error }] : []),
    );
  });
  return (await Promise.all(outcomes)).flat();
}

/** The lockfile is there before its packages are, so that a failed install loses none of it. */
export const loadInto = ({ contents }: Workspace, { files, lockfile, python, env, routes }: Session) =>
  contents.replace({
    files,
    installation: { ...emptyInstallation(), lockfile },
    ...(python?.requirements.length && { python: awaitingInstall(python) }),
    ...((env || routes) && { surroundings: { env: env ?? {}, routes: routes ?? [] } }),
  });

/** In a registry, the name of a private package may be a stranger's, so it is not looked up while the package is away. */
function withhold({ contents }: Workspace, pins: string[]) {
  const { installation } = contents.get();
  const withheld = [...new Set([...(installation.lockfile.withheld ?? []), ...pins])];
  contents.replace({
    ...contents.get(),
    installation: { ...installation, lockfile: { ...installation.lockfile, withheld } },
  });
}

/** Installs what the lockfile of a session's workspace asks for, and says where the result differs. */
export const restorePackages = (
  workspace: Workspace,
  session: Pick<Session, 'tarballs' | 'setAsideTarballs' | 'foreign'>,
  options: InstallOptions = {},
) =>
  workspace.contents.withPackages(async (changePackages) => {
    const { lockfile } = workspace.contents.get().installation;
    const { setAside = [] } = lockfile;
    const wanted = [...declaredIn(lockfile), ...setAside.map(parseSpec)];
    if (!wanted.length) return { warnings: [] };
    const isLocked = manifestsIn(lockfile).size > 0;
    const own = privatePackagesIn({ ...session, lockfile });
    const tarballs = [...own.values()].map((integrity) => fromBase64(session.tarballs[integrity]!));
    const add = setAside.filter((spec) => !own.has(parseSpec(spec).alias));
    // A tree that was made with its peers keeps them, whatever the default is here.
    const isSettled = isLocked || (session.foreign && !lockfile.expected?.isProject);
    const legacyPeerDeps = isSettled ? (lockfile.legacyPeerDeps ?? false) : undefined;
    const request = { lockfile, tarballs, add, legacyPeerDeps };

    return changePackages(request).catch(async (error: unknown) => {
      if (!isForGood(error)) throw error;
      const leftOut = await unavailable(workspace, request, wanted, options.signal);
      const denied = leftOut.filter((each) => hasCode(each.error, 'POLICY_DENIED')).map(({ spec }) => spec);
      // A link or a project goes on without what cannot be had. Saved work loses nothing unless the user says so.
      if (isLocked && denied.length < leftOut.length) throw error;
      const remove = leftOut.map(({ spec }) => spec.alias);
      const { warnings } = await changePackages({
        ...request,
        lockfile: { ...lockfile, setAside: denied.map(printSpec) },
        add: add.filter((spec) => !remove.includes(parseSpec(spec).alias)),
        remove,
      });
      const ownDenied = denied.filter(({ alias }) => own.has(alias));
      if (ownDenied.length) withhold(workspace, ownDenied.map(printSpec));
      const reasons = leftOut.map(({ spec, error: why }) => `Left out ${spec.alias}: ${onScreen(why)}`);
      return { warnings: [...reasons, ...warnings] };
    });
  }, options);

/** Installs the Python packages that a session's workspace asks for. A link or a project goes on without those that cannot be had. */
export const restorePython = (workspace: Workspace, options: InstallOptions = {}) =>
  workspace.contents.withPython(async (changePython) => {
    const { lock } = workspace.contents.get().python ?? {};
    if (!lock) return { warnings: [] };
    return changePython({}).catch(async (error: unknown) => {
      if (!isForGood(error) || lock.wheels.length || hasCode(error, 'POLICY_DENIED')) throw error;
      const alone = lock.requirements.map((requirement) =>
        workspace
          .installPython(requestFor({ ...lock, requirements: [requirement] }, {}), undefined, options.signal)
          .then(
            () => [],
            (why: unknown) => (isForGood(why) ? [{ name: nameInRequirement(requirement), why }] : []),
          ),
      );
      const leftOut = (await Promise.all(alone)).flat();
      if (!leftOut.length) throw error;
      const { warnings } = await changePython({ remove: leftOut.map(({ name }) => name) });
      return {
        warnings: [...leftOut.map(({ name, why }) => `Left out ${name}: ${onScreen(why)}`), ...warnings],
      };
    });
  }, options);
