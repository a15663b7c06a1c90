import { isMarkedNumber } from './exact-numbers.ts';

export const REDACTED = '[redacted]';

const SECRET_FIELD =
  /(token|secret|passw(or)?d|api[_-]?key|private[_-]?key|authorization|cookie|credentials?|jwt)$/i;
const SECRET_PARAMETER =
  /token|secret|passw|key$|auth|credential|signature|session|^(sig|code|jwt|appid|sid)$/i;

/** A bare `token` is as often a currency or a kind of symbol, and no credential is a few capitals. */
const isConstant = (key: string, value: string) => /^token$/i.test(key) && /^[A-Z]{1,5}$/.test(value);

const isSecret = (key: string, value: unknown) =>
  typeof value === 'string' &&
  value !== '' &&
  SECRET_FIELD.test(key) &&
  !isConstant(key, value) &&
  !isMarkedNumber(value);

/** JSON of the same shape, without the text of any field that is named like a credential. Their names go to `redacted`. */
export const printWithoutSecrets = (data: unknown, redacted: Set<string>) =>
  JSON.stringify(data, (key, value) => (isSecret(key, value) ? (redacted.add(key), REDACTED) : value));

/** An address that is safe to store, and whether it is still the whole of what was asked for. */
export function publicAddress(address: string) {
  const url = new URL(address);
  url.hash = '';
  const whole = url.href;
  url.username = url.password = '';
  for (const name of [...url.searchParams.keys()])
    if (SECRET_PARAMETER.test(name)) url.searchParams.delete(name);
  return { address: url.href, isWhole: url.href === whole };
}
