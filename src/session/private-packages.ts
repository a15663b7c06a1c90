import { isSetAside, manifestsIn } from '../packages/lockfile.ts';
import type { Session } from './format.ts';

export type PrivatePackages = Pick<Session, 'lockfile' | 'tarballs' | 'setAsideTarballs'>;

const setAsideIn = ({ lockfile, setAsideTarballs = {} }: PrivatePackages) =>
  Object.entries(setAsideTarballs).filter(([name]) => isSetAside(lockfile, name));

/** By name, the integrity of each private package that is installed or that a policy keeps out. */
export function privatePackagesIn(session: PrivatePackages) {
  const installed = [...manifestsIn(session.lockfile).values()].map(
    ({ name, integrity }) => [name, integrity] as const,
  );
  return new Map(
    [...setAsideIn(session), ...installed].filter(([, integrity]) =>
      Object.hasOwn(session.tarballs, integrity),
    ),
  );
}

/** What a session keeps of its tarballs: those that its lockfile wants, and those with an integrity in `alsoKept`. */
export function tarballsInUse(session: PrivatePackages, alsoKept: string[] = []) {
  const setAside = setAsideIn(session);
  const inUse = new Set([
    ...Object.values(session.lockfile.packages).flatMap((each) =>
      'integrity' in each ? each.integrity : [],
    ),
    ...setAside.map(([, integrity]) => integrity),
    ...alsoKept,
  ]);
  return {
    tarballs: Object.fromEntries(
      Object.entries(session.tarballs).filter(([integrity]) => inUse.has(integrity)),
    ),
    ...(setAside.length > 0 && { setAsideTarballs: Object.fromEntries(setAside) }),
  };
}
