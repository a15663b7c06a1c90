import { createExchanges } from '../../../../exchanges/exchanges.ts';
import type { Outgoing } from '../../../../exchanges/listing.ts';
import { isLoopback } from '../../../../route-matching.ts';
import { noteGap, suspectGap } from '../../gaps.ts';
import { host } from '../../host.ts';
import { systemError } from '../../system-errors.ts';

// What lies outside the program: the run's routes, and nothing else.

const { addresses, hasRoute, routesAt, answer } = createExchanges(host.job, (request) =>
  host.send({ type: 'request', request }),
);
export { hasRoute, routesAt };

/** The hosts that have routes. Each has an address in 198.18.0.0/15, which is set aside for tests. */
const hosts = [...new Set(addresses.map((own) => own.host))];
const ipAt = (at: number) => `198.18.${at >> 7}.${(at & 127) + 1}`;

export function ipOf(name: string) {
  const at = hosts.indexOf(name.toLowerCase());
  return at < 0 ? undefined : ipAt(at);
}

/** A program may look a name up by itself, and connect to what it found. */
export const hostBehind = (name: string) => hosts.find((_host, at) => ipAt(at) === name) ?? name;

/** Notes that the program wanted the network, and gives the error that Node has without one. */
export function unreachable(name: string, port?: unknown, endpoint?: string) {
  if (!isLoopback(name)) {
    noteGap(`the network (${endpoint ?? name})`, 'network');
    return systemError('ENOTFOUND', 'getaddrinfo', `getaddrinfo ENOTFOUND ${name}`, { hostname: name });
  }
  // A program may try a port on purpose. A page, or one that has other replies from there, counts on a server.
  const isCountedOn = endpoint && (host.job.harness?.page || routesAt(`http://localhost:${port}`).length);
  const tell = isCountedOn ? noteGap : suspectGap;
  tell(`a server outside the program (${endpoint ?? `${name}:${port}`})`, 'network');
  return systemError('ECONNREFUSED', 'connect', `connect ECONNREFUSED 127.0.0.1:${port}`, {
    address: '127.0.0.1',
    port: Number(port),
  });
}

/** Lists a request, and gives its reply, or the error for one that has no route. */
export function exchange(request: Outgoing) {
  const { reply, endpoint } = answer(request);
  if (reply) return reply;
  const { hostname, port, protocol } = new URL(request.url);
  return unreachable(hostname, port || (protocol === 'https:' ? 443 : 80), endpoint);
}
