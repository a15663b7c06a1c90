import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { fileURLToPath } from 'node:url';
import sirv from 'sirv';
import { headersFor } from './headers.ts';
import { npmRegistry, type Upstream } from './npm-registry.ts';
import { Problem } from './problem.ts';
import { registryRelay } from './relay.ts';

/** The relay carries the user's registry token, so another site must not use it, even by rebinding its name. */
export const isOwnPage = ({ headers: { host = '', origin } }: IncomingMessage) =>
  /^(127\.0\.0\.1|localhost)(:\d+)?$/.test(host) && (!origin || origin === `http://${host}`);

/** A page that frames the embed can call its tools, and so read what the relay reads. */
const LOOPBACK_FRAMERS = 'frame-ancestors http://127.0.0.1:* http://localhost:*';

export async function serve(options: { folder: string; port: number; upstream: Upstream }) {
  const relay = registryRelay(options.upstream);
  const files = sirv(options.folder, {
    // Looks at the disk on each request, so that a new build needs no restart.
    dev: true,
    etag: true,
  });
  const server = createServer((request, response) => {
    response.setHeaders(new Headers(headersFor(request.url!.split('?')[0]!)));
    response.setHeader('content-security-policy', LOOPBACK_FRAMERS);
    if (!isOwnPage(request))
      return void response.writeHead(403).end('Open Touchstone at its loopback address.');
    if (request.url === '/health')
      return void response.setHeader('content-type', 'application/json').end('{"ok":true}');
    relay(request, response, () => files(request, response));
  });
  await once(server.listen(options.port, '127.0.0.1'), 'listening');
  return {
    server,
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: () => server.close().closeAllConnections(),
  };
}

/** The app that was built beside this file, with the registry that npm would use in the current folder. */
export const serveApp = (port: number) =>
  serve({ folder: fileURLToPath(new URL('../app', import.meta.url)), port, upstream: npmRegistry() }).catch(
    ({ code, message }: NodeJS.ErrnoException) => {
      throw new Problem(
        `Port ${port} ${code === 'EADDRINUSE' ? 'is taken' : `cannot be used (${message})`}. Choose another with --port or PORT.`,
      );
    },
  );
