import { viaCallback, viaPromise } from '../event-loop.ts';
import { noteGap } from '../gaps.ts';
import { popCallback, type AnyFunction } from '../plumbing.ts';
import { systemError } from '../system-errors.ts';

function find(hostname: string, options?: { all?: boolean }) {
  if (hostname !== 'localhost' && !/^[\d.]+$|:/.test(hostname)) {
    noteGap(`the network (${hostname})`, 'network');
    throw systemError('ENOTFOUND', 'getaddrinfo', `getaddrinfo ENOTFOUND ${hostname}`, { hostname });
  }
  const found = {
    address: hostname === 'localhost' ? '127.0.0.1' : hostname,
    family: hostname.includes(':') ? 6 : 4,
  };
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
