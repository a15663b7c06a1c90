import {
  isSecretHeader,
  REDACTED,
  withoutKeys,
  withoutSecretFields,
  withoutSecretParameters,
  withoutSecrets,
} from '../../core/credentials.ts';
import type { Route } from '../../runtime/routes.ts';
import { printWithoutSecrets } from './credentials.ts';

/** A password such as `password` or `123456` is more likely a field's name or a number when a reply has it. */
const ORDINARY = /^([a-z]{1,11}|\d{1,11})$/;

/** A cookie keeps its name, so that code which looks for it still finds it. */
const redactedHeader = (name: string, value: string) =>
  /cookie$/i.test(name) ? value.replace(/^([^=\n]*=)?[^;\n]*/gm, `$1${REDACTED}`) : REDACTED;

/**
 * A route as it may be stored: without its query, which is never matched, without the text of whatever is named like a
 * credential, and without the secrets that are `known`. `isRedacted` tells whether the reply lost anything.
 */
export function redactedRoute(route: Route, known: string[]) {
  const secrets = known.filter((secret) => !ORDINARY.test(secret));
  const clean = (text: string) => withoutSecrets(withoutKeys(withoutSecretParameters(text)), secrets);
  const cleanStrings = (_key: string, value: unknown) => (typeof value === 'string' ? clean(value) : value);
  const cleanHeader = (name: string, value: string) =>
    isSecretHeader(name) ? redactedHeader(name, value) : clean(value);
  const cleanBody = (body: string) => withoutSecrets(withoutKeys(withoutSecretFields(body)), secrets);
  const { headers, json, text, base64 } = route;
  const reply = {
    headers:
      headers &&
      Object.fromEntries(
        Object.entries(headers).map(([name, value]) => [
          name,
          Array.isArray(value) ? value.map((each) => cleanHeader(name, each)) : cleanHeader(name, value),
        ]),
      ),
    json:
      json === undefined
        ? undefined
        : (JSON.parse(printWithoutSecrets(json, new Set()), cleanStrings) as unknown),
    text: text && cleanBody(text),
    // Each byte is one character here, so whatever is not text comes through as it was.
    base64: base64 && btoa(cleanBody(atob(base64))),
  };
  const [, scheme = '', host = '', path = ''] = /^(\w+:\/\/)?(?:[^/?#]*@)?([^/?#]*)([^?#]*)/.exec(route.url)!;
  return {
    route: { ...route, ...reply, url: scheme + host + withoutSecrets(path, secrets) },
    isRedacted: JSON.stringify(reply) !== JSON.stringify({ headers, json, text, base64 }),
  };
}
