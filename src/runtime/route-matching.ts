import { REDACTED } from '../core/credentials.ts';
import type { Route } from './routes.ts';

// Which requests a route answers. The sandbox uses this too, so it imports no library.

export const isLoopback = (host: string) => /^(localhost|127(\.\d+){3}|0\.0\.0\.0|\[?::1?\]?)$/.test(host);

export interface Address {
  /** Left out for an address that is only a path. Every name of the loopback is written as `localhost`. */
  origin?: string;
  host: string;
  path: string;
}

function decoded(path: string) {
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
}

/** What counts of an address when it is matched, or `undefined` if HTTP cannot ask for it. */
export function addressOf(written: string): Address | undefined {
  const isPath = /^\/(?!\/)/.test(written);
  const scheme = isLoopback(written.split(/[:/]/)[0]!) ? 'http' : 'https';
  const whole = isPath
    ? `http://localhost${written}`
    : /^\w+:\/\//.test(written)
      ? written
      : `${scheme}://${written}`;
  if (!/^https?:/i.test(whole) || !URL.canParse(whole)) return undefined;
  const url = new URL(whole);
  if (isLoopback(url.hostname)) url.hostname = 'localhost';
  return { origin: isPath ? undefined : url.origin, host: url.hostname, path: decoded(url.pathname) };
}

export const servesOrigin = (own: Address, asked: Address) =>
  own.origin ? own.origin === asked.origin : asked.host === 'localhost';

/** Where a credential was taken out of a route's path, any may stand. */
function servesPath({ path }: Address, asked: Address) {
  if (!path.includes(REDACTED)) return path === asked.path;
  const [own, other] = [path.split('/'), asked.path.split('/')];
  return (
    own.length === other.length &&
    own.every((part, at) => {
      const pieces = part.split(REDACTED);
      return pieces.length > 1
        ? other[at]!.startsWith(pieces[0]!) && other[at]!.endsWith(pieces.at(-1)!)
        : part === other[at];
    })
  );
}

type Asked = Pick<Route, 'method' | 'url'>;

/** A HAR gives the status 0 to a request that failed, and no reply ends with one under 200. */
export const isFinalStatus = (status: number) => status >= 200 && status <= 599;

/** Gives a function that lists the places in `routes` of the replies to a request, in their order. */
export function routeFinder(routes: Route[]) {
  const addresses = routes.map(({ url, status }) => (isFinalStatus(status) ? addressOf(url) : undefined));
  return ({ method, url }: Asked) => {
    const asked = addressOf(url);
    return addresses.flatMap((own, at) =>
      own &&
      asked &&
      routes[at]!.method.toUpperCase() === method.toUpperCase() &&
      servesOrigin(own, asked) &&
      servesPath(own, asked)
        ? at
        : [],
    );
  };
}

/** A request or a route in a few words, such as `GET https://example.com/users`. */
export const endpointOf = ({ method, url }: Asked) => `${method} ${url.replace(/[?#].*/s, '')}`;
