import { secretsInVariable, standInFor } from '../core/credentials.ts';
import { routeFinder } from '../runtime/route-matching.ts';
import type { Route } from '../runtime/routes.ts';
import type { Setting } from '../verify/subject.ts';

/** The environment variables and the routes that a session keeps for its runs. */
export type Surroundings = NonNullable<Setting['surroundings']>;

export const NO_SURROUNDINGS: Surroundings = { env: {}, routes: [] };

/**
 * The variables with zeros in the place of each secret, which do as well where no real service is asked. A secret that
 * has a structure, such as a private key, is left out: code that reads it would fail on zeros through no fault of its own.
 */
export const withStandIns = (env: Surroundings['env']): Surroundings['env'] =>
  Object.fromEntries(
    Object.entries(env).flatMap(([name, value]) => {
      const secrets = secretsInVariable(name, value);
      if (secrets.includes(value) && /^\s*[{[]|^-----|[\n;]/.test(value)) return [];
      return [[name, secrets.reduce((rest, secret) => withStandIn(rest, secret), value)]];
    }),
  );

/** The password of `postgres://postgres:postgres@host` is also its scheme, which must stay. */
function withStandIn(value: string, secret: string) {
  if (value.includes(`${secret}@`)) return value.replace(`${secret}@`, `${standInFor(secret)}@`);
  return value.replaceAll(secret, standInFor(secret));
}

/**
 * What one run gets: the session's variables and routes, with those of the call laid over them. An agent's code could
 * print a variable, so it never gets a secret of the session's.
 */
export function surroundingsOfRun(
  stored = NO_SURROUNDINGS,
  given: Partial<Surroundings>,
  byAgent: boolean,
): Surroundings {
  const own = (given.routes ?? []).map((route): Route => ({
    ...route,
    by: byAgent || route.by === 'agent' ? 'agent' : 'caller',
  }));
  const placesFor = routeFinder(own);
  return {
    env: { ...(byAgent ? withStandIns(stored.env) : stored.env), ...given.env },
    routes: [...own, ...stored.routes.filter((route) => !placesFor(route).length)],
  };
}
