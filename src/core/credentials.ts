import { wordsOf } from './text.ts';

// How a credential is told from other text. The sandbox uses this too, so it imports no library.

export const REDACTED = '[redacted]';

export const SECRET_PARAMETER =
  /token(?!s)|secret|passw|^(pass|pwd)$|key$|auth(?!or(?!iz))|credential|signature|session|assertion|^(sig|code|jwt|appid|sid)$/i;

const SECRET_FIELD =
  /(token|secret|passw(or)?d|(api|private|secret|access)[_-]?key|authorization|cookie|credentials?|jwt)$/i;

/** A bare `token` is as often a currency or a kind of symbol, and no credential is a few capitals. */
const isConstant = (name: string, value: string) => /^token$/i.test(name) && /^[A-Z]{1,5}$/.test(value);

export const isSecretField = (name: string, value: string) =>
  value !== '' && SECRET_FIELD.test(name) && !isConstant(name, value);

export const isSecretHeader = (name: string) =>
  SECRET_FIELD.test(name) || /(key|signature|auth)$/i.test(name);

const SECRET_WORD =
  /^(\w*(key|token|secret|password|passwd)|keys|secrets|(db|pg|sql|smtp|mail|ftp|admin|root|user)?pass|passphrase|pwd|pw|pin|pat|credentials?|private|salt|dsn|cookie|jwt|signature|webhook)$/;
const RANDOM = /(?=[a-z]{0,30}\d)(?=\d{0,30}[a-z])[a-z\d]{16,}|[a-z\d]{24,}/gi;

const isSecretName = (name: string) =>
  wordsOf(name).some((word) => SECRET_WORD.test(word)) || /auth(orization)?$/i.test(name);

/** In a connection string, in JSON, and in an address without a scheme. */
const PASSWORD_IN_TEXT = [
  /(?:password|pwd|secret|key|token)["']?\s*[=:]\s*["']?([^;"'&\s,}]+)/gi,
  /^[\w.-]+:(?!\/\/)([^@\s]+)@/g,
];

const passwordsIn = (text: string) =>
  PASSWORD_IN_TEXT.flatMap((pattern) => [...text.matchAll(pattern)].map(([, secret]) => secret!));

/** The parts of an environment variable's value that may be a credential. Of an address, the host is never one. */
export function secretsInVariable(name: string, value: string): string[] {
  const address = /^[a-z][\w+.:-]*:\/\/(?:(.*)@)?[^/?#@]*([^?#]*)(?:\?([^#]*))?/i.exec(value);
  if (!address) {
    const isSecret = isSecretName(name) || value.search(RANDOM) >= 0 || /(password|pwd|key)=/i.test(value);
    return isSecret && !/^(true|false|)$/i.test(value) ? [value] : passwordsIn(value);
  }
  const [, user = '', path = '', query = ''] = address;
  const inQuery = query.split('&').map((pair) => /^([^=]*)=(.*)/.exec(pair) ?? []);
  return [
    user.slice(user.indexOf(':') + 1),
    ...(isSecretName(name) ? path.split('/').filter((part) => part.length >= 8) : (path.match(RANDOM) ?? [])),
    ...passwordsIn(/;.*/s.exec(value)?.[0] ?? ''),
    ...inQuery.flatMap(([, key = '', text = '']) => (SECRET_PARAMETER.test(key) ? text : [])),
  ].filter(Boolean);
}

/** SDKs check how a key begins, as in `sk_test_` or `AC`. Of a short secret even that would tell too much. */
export function standInFor(secret: string) {
  const start = secret.length < 24 ? '' : /^([a-z]{2,4}[-_]((test|live)_)?|..)/s.exec(secret)![0];
  return start.padEnd(secret.length, '0');
}

const isStandIn = (secret: string) => secret === standInFor(secret);

const allSecretsIn = (env: Record<string, string>) =>
  Object.entries(env).flatMap(([name, value]) => secretsInVariable(name, value));

/** A stand-in needs no hiding, and its zeros are a part of many a number. */
export const secretsInEnv = (env: Record<string, string>) =>
  allSecretsIn(env).filter((secret) => !isStandIn(secret));

export const hasStandIn = (env: Record<string, string>) => allSecretsIn(env).some(isStandIn);

/** A shorter secret, such as `test`, is also a part of ordinary text. */
const SHORTEST_SECRET = 6;

/** The text without any of `secrets`, as they are or as an address or JSON would write them. */
export const withoutSecrets = (text: string, secrets: string[]) =>
  secrets
    .filter((secret) => secret.length >= SHORTEST_SECRET)
    .flatMap((secret) => [
      secret,
      encodeURIComponent(secret.toWellFormed()),
      JSON.stringify(secret).slice(1, -1),
    ])
    .sort((a, b) => b.length - a.length)
    .reduce((rest, secret) => rest.replaceAll(secret, REDACTED), text);

/** Keys that say what they are by how they begin, and signed tokens. */
const SHAPED_LIKE_A_KEY =
  /\b([sr]k[-_](live|test|proj|ant)[-_][\w-]{10,}|gh[pousr]_\w{20,}|xox[abp]-[\w-]{10,}|eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]+)/g;

export const withoutKeys = (text: string) => text.replace(SHAPED_LIKE_A_KEY, REDACTED);

/** A query, a form's body or a text with addresses in it, without the values that are named like credentials. */
export const withoutSecretParameters = (text: string) =>
  text.replace(/(?<=^|[?&#])([\w.%[\]-]{1,100})=[^&#\s"'<>\\]+/g, (pair, name: string) =>
    SECRET_PARAMETER.test(name.replace(/(\]|%5D)$/i, '')) ? `${name}=${REDACTED}` : pair,
  );

/** A field of JSON, an element of XML and a part of a form, each as what leads to its value, its name and the value. */
const NAMED_VALUES = [
  /("([\w.-]{1,100})"\s*:\s*")([^"\\]*(?:\\.[^"\\]*)*)/g,
  /(<([\w:.-]{1,100})>)([^<]*[^<\s])(?=\s*<\/)/g,
  /(; name="([^"]{1,100})"\r\n\r\n)([^\r]*)/g,
];

/** A body in any of the usual formats, whole or not, without the values that are named like credentials. */
export const withoutSecretFields = (body: string) =>
  NAMED_VALUES.reduce(
    (text, pattern) =>
      text.replace(pattern, (all, lead: string, name: string, value: string) =>
        isSecretField(name, value) ? lead + REDACTED : all,
      ),
    withoutSecretParameters(body),
  );
