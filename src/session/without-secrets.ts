import { mapStrings } from '../agent/secrets.ts';
import { secretsInEnv, withoutSecrets } from '../core/credentials.ts';
import { redactedRoute } from '../verify/contracts/redacted-route.ts';
import { withStandIns } from '../workspace/surroundings.ts';
import type { Session } from './format.ts';

/** A shorter secret, such as `postgres`, may well be a word that the code needs. */
const SHORTEST_IN_CODE = 12;

/** The session with stand-ins for its secret variables, and with their values gone from all that may have quoted them. */
export function withoutSecretVariables(session: Session): Session {
  const { env, routes, files, events, recorded } = session;
  if (!env) return session;
  const secrets = secretsInEnv(env);
  const long = secrets.filter(({ length }) => length >= SHORTEST_IN_CODE);
  const withoutLong = (text: string) => withoutSecrets(text, long);
  return {
    ...session,
    env: withStandIns(env),
    routes: routes?.map((route) => redactedRoute(route, secrets).route),
    files: mapStrings(files, withoutLong),
    events: mapStrings(events, withoutLong),
    recorded: recorded && {
      ...recorded,
      stdout: recorded.stdout && withoutSecrets(recorded.stdout, secrets),
      findings: recorded.findings.map((found) => ({
        ...mapStrings(found, withoutLong),
        message: withoutSecrets(found.message, secrets),
      })),
    },
  };
}
