export const REDACTED = '[redacted]';

const SECRET_FIELD =
  /(token|secret|passw(or)?d|api[_-]?key|private[_-]?key|authorization|cookie|credentials?|jwt)$/i;
const SECRET_PARAMETER =
  /token|secret|passw|key$|auth|credential|signature|session|^(sig|code|jwt|appid|sid)$/i;

/** The same shape, without the text of any field that is named like a credential. */
export const withoutSecrets = <T>(data: T): T =>
  JSON.parse(
    JSON.stringify(data, (key, value) =>
      typeof value === 'string' && SECRET_FIELD.test(key) ? REDACTED : value,
    ),
  );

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
