import { secretsInEnv } from '../../core/credentials.ts';
import { Failure } from '../../core/failure.ts';
import { LIMITS, megabytes } from '../../core/limits.ts';
import { routeFinder } from '../../runtime/route-matching.ts';
import type { Route } from '../../runtime/routes.ts';
import { redactedRoute } from '../../verify/contracts/redacted-route.ts';
import { assertFewRoutes } from '../../verify/contracts/replies.ts';
import { NO_SURROUNDINGS, type Surroundings } from '../../workspace/surroundings.ts';
import type { Workspace } from '../../workspace/workspace.ts';

/** Every way in which the page changes a session's variables and routes. No tool reaches these. */
export function createSurroundingsActions({ contents }: Workspace) {
  const now = () => contents.get().surroundings ?? NO_SURROUNDINGS;
  const change = (part: Partial<Surroundings>) =>
    contents.replace({ ...contents.get(), surroundings: { ...now(), ...part } });

  return {
    setEnv(env: Surroundings['env']) {
      if (JSON.stringify(env) !== JSON.stringify(now().env)) change({ env });
    },

    /** Tells whether a credential was taken out, and whether a reply comes after others for its address. */
    addRoutes(read: Route[]) {
      const { env, routes: before } = now();
      const added = read.map((route) =>
        redactedRoute({ ...route, by: route.by ?? 'user' }, secretsInEnv(env)),
      );
      const routes = [...before, ...added.map(({ route }) => route)];
      assertFewRoutes(routes);
      // Each change of a session writes all of it again, and each run is sent every route.
      if (JSON.stringify(routes).length > LIMITS.linkBytes)
        throw new Failure(
          'LIMIT_EXCEEDED',
          `A session holds at most ${megabytes(LIMITS.linkBytes)} of replies. Give an address, to take only its replies.`,
        );
      change({ routes });
      const placesFor = routeFinder(before);
      return {
        isRedacted: added.some(({ isRedacted }) => isRedacted),
        isInTurn: read.some((route) => placesFor(route).length > 0),
      };
    },

    /** Gives the way to put them back, each in its place. */
    removeRoutes(gone: Route[]) {
      const before = now().routes;
      change({ routes: before.filter((route) => !gone.includes(route)) });
      return () => {
        const routes = [...now().routes];
        for (const route of gone) routes.splice(before.indexOf(route), 0, route);
        change({ routes });
      };
    },
  };
}
