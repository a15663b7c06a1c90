import { LIMITS } from '../../core/limits.ts';
import { addressOf, endpointOf, routeFinder, servesOrigin } from '../route-matching.ts';
import type { Route, SentRequest } from '../routes.ts';
import { listed, type Outgoing } from './listing.ts';
import { replyOf } from './replies.ts';

/** Answers one run's requests from its routes, in whichever language it is. It runs inside the sandbox. */
export function createExchanges(
  { routes, env }: { routes: Route[]; env: Record<string, string> },
  list: (request: SentRequest) => void,
) {
  const addresses = routes.flatMap(({ url }) => addressOf(url) ?? []);
  const placesFor = routeFinder(routes);
  /** By the first of the routes for an address, how many requests they have answered. */
  const turns = new Map<number, number>();
  let requestCount = 0;

  /** The addresses of the routes that a connection to `origin` could reach. */
  function routesAt(origin: string) {
    const asked = addressOf(origin);
    return addresses.filter((own) => asked && servesOrigin(own, asked));
  }

  /** Lists a request, and gives its reply, or for one that has no route, a name without credentials. */
  function answer(request: Outgoing) {
    const places = placesFor(request);
    const turn = turns.get(places[0]!) ?? 0;
    const at = places[Math.min(turn, places.length - 1)];
    const route = at === undefined ? undefined : routes[at];
    // A flood stops here, before it can bury the page in messages.
    const shown = requestCount++ < LIMITS.requests ? listed(request, env) : undefined;
    if (shown) list({ ...shown, status: route?.status, route: at });
    if (!route) return { endpoint: shown ? endpointOf(shown) : new URL(request.url).origin };
    turns.set(places[0]!, turn + 1);
    return { reply: replyOf(route, request.method) };
  }

  const hasRoute = (request: Pick<Outgoing, 'method' | 'url'>) => placesFor(request).length > 0;

  return { addresses, hasRoute, routesAt, answer };
}
