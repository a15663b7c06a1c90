import { viaCallback, viaPromise } from '../event-loop.ts';
import { popCallback, type AnyFunction } from '../plumbing.ts';
import { ipOf, unreachable } from './http/services.ts';

function find(hostname: string, options?: { all?: boolean }) {
  const address =
    hostname === 'localhost' ? '127.0.0.1' : /^[\d.]+$|:/.test(hostname) ? hostname : ipOf(hostname);
  if (!address) throw unreachable(hostname);
  const found = { address, family: address.includes(':') ? 6 : 4 };
  return options?.all ? [found] : found;
}

export default {
  ...{ ADDRCONFIG: 32, ALL: 16, V4MAPPED: 8 },
  lookup(hostname: string, ...rest: unknown[]) {
    const callback = popCallback(rest) as AnyFunction;
    viaCallback(
      () => find(hostname, rest[0] as object),
      (error, found) =>
        error || Array.isArray(found) ? callback(error, found) : callback(null, found.address, found.family),
    );
  },
  promises: { lookup: (...args: [string]) => viaPromise(() => find(...args)) },
};
