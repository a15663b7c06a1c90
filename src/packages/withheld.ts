import { Failure } from '../core/failure.ts';
import { isWithheld, type Lockfile } from './lockfile.ts';
import type { PickVersion } from './pick-version.ts';

/** In a registry, the name of a private package may be a stranger's. Only a version that is `pinned` came from there. */
export const sparingWithheld =
  (lockfile: Lockfile, pins: string[], pick: PickVersion): PickVersion =>
  async (name, range) => {
    if (!isWithheld(lockfile, name) || pins.includes(`${name}@${range}`)) return pick(name, range);
    throw Failure.advising(
      'POLICY_DENIED',
      `${name} is a private package that stayed with the author of this session, so the registry is not asked for it.`,
      {
        tools: 'Ask the user for its tarball.',
        screen: 'Ask the author for its .tgz file, and drop that on this page.',
      },
    );
  };
