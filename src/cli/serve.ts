import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { pipeline } from 'node:stream/promises';
import { fileURLToPath } from 'node:url';
import sirv from 'sirv';
import type { Registries } from '../disk/registries.ts';
import type { ReadModelFile } from '../symbols/search/model-files.ts';
import { headersFor } from './headers.ts';
import { registryRelay, type LoadIndexes } from './relay.ts';

/** The app that was built beside this file. */
export const APP_FOLDER = fileURLToPath(new URL('../app', import.meta.url));

/** The relay carries the user's registry token, so another site must not use it, even by rebinding its name. */
export const isOwnPage = ({ headers: { host = '', origin } }: IncomingMessage) =>
  /^(127\.0\.0\.1|localhost)(:\d+)?$/.test(host) && (!origin || origin === `http://${host}`);

/** A page that frames the embed can call its tools, and so read what the relay reads. */
const LOOPBACK_FRAMERS = 'frame-ancestors http://127.0.0.1:* http://localhost:*';

export async function serve(options: {
  folder: string;
  port: number;
  upstream?: Registries;
  modelFiles?: ReadModelFile;
  loadIndexes?: LoadIndexes;
  /** Answers further addresses, such as the headless page's cache, in a server that has no `upstream` to relay. */
  middleware?: ReturnType<typeof registryRelay>;
}) {
  const { upstream, modelFiles, loadIndexes } = options;
  const middleware = upstream ? registryRelay(upstream, modelFiles, loadIndexes) : options.middleware;
  const addresses = new WeakMap<Blob, string>();
  const shared = new Map<string, WeakRef<Blob>>();
  const files = sirv(options.folder, {
    // Looks at the disk on each request, so that a new build needs no restart.
    dev: true,
    etag: true,
  });
  const server = createServer((request, response) => {
    response.setHeaders(new Map(Object.entries(headersFor(request.url!.split('?')[0]!))));
    response.setHeader('content-security-policy', LOOPBACK_FRAMERS);
    if (!isOwnPage(request))
      return void response.writeHead(403).end('Open Touchstone at its loopback address.');
    if (request.url === '/health')
      return void response.setHeader('content-type', 'application/json').end('{"ok":true}');
    const blob = shared.get(request.url!)?.deref();
    if (blob)
      return void pipeline(blob.stream(), response.setHeader('cache-control', 'no-store')).catch(() => {});
    if (middleware) middleware(request, response, () => files(request, response));
    else files(request, response);
  });
  await once(server.listen(options.port, '127.0.0.1'), 'listening');
  return {
    server,
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    /** An address for the page to fetch a Blob from, which nobody else can guess. It holds while the Blob lives. */
    share(blob: Blob) {
      if (!addresses.has(blob)) addresses.set(blob, `/shared/${randomUUID()}`);
      shared.set(addresses.get(blob)!, new WeakRef(blob));
      return addresses.get(blob)!;
    },
    close: () => server.close().closeAllConnections(),
  };
}
