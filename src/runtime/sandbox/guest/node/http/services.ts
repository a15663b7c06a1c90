import { LIMITS } from '../../../../../core/limits.ts';
import { addressOf, endpointOf, isLoopback, routeFinder, servesOrigin } from '../../../../route-matching.ts';
import { noteGap, suspectGap } from '../../gaps.ts';
import { host } from '../../host.ts';
import { systemError } from '../../system-errors.ts';
import { listed, type Outgoing } from './listing.ts';
import { replyOf } from './replies.ts';

// What lies outside the program: the run's routes, and nothing else.

const { routes } = host.job;
const addresses = routes.flatMap(({ url }) => addressOf(url) ?? []);
const placesFor = routeFinder(routes);
/** By the first of the routes for an address, how many requests they have answered. */
const turns = new Map<number, number>();
let requestCount = 0;

export const hasRoute = (request: Pick<Outgoing, 'method' | 'url'>) => placesFor(request).length > 0;

/** The hosts that have routes. Each has an address in 198.18.0.0/15, which is set aside for tests. */
const hosts = [...new Set(addresses.map((own) => own.host))];
const ipAt = (at: number) => `198.18.${at >> 7}.${(at & 127) + 1}`;

export function ipOf(name: string) {
  const at = hosts.indexOf(name.toLowerCase());
  return at < 0 ? undefined : ipAt(at);
}

/** A program may look a name up by itself, and connect to what it found. */
export const hostBehind = (name: string) => hosts.find((_host, at) => ipAt(at) === name) ?? name;

/** The addresses of the routes that a connection to `origin` could reach. */
export function routesAt(origin: string) {
  const asked = addressOf(origin);
  return addresses.filter((own) => asked && servesOrigin(own, asked));
}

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
  const places = placesFor(request);
  const turn = turns.get(places[0]!) ?? 0;
  const at = places[Math.min(turn, places.length - 1)];
  const route = at === undefined ? undefined : routes[at];
  // A flood stops here, before it can bury the page in messages.
  const shown = requestCount++ < LIMITS.requests ? listed(request) : undefined;
  if (shown) host.send({ type: 'request', request: { ...shown, status: route?.status, route: at } });
  if (route) {
    turns.set(places[0]!, turn + 1);
    return replyOf(route, request.method);
  }
  const { hostname, port, protocol, origin } = new URL(request.url);
  return unreachable(
    hostname,
    port || (protocol === 'https:' ? 443 : 80),
    shown ? endpointOf(shown) : origin,
  );
}
