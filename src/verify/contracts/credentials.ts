import { isSecretField, REDACTED, SECRET_PARAMETER } from '../../core/credentials.ts';
import { isMarkedNumber } from './exact-numbers.ts';

const isSecret = (key: string, value: unknown) =>
  typeof value === 'string' && isSecretField(key, value) && !isMarkedNumber(value);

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
