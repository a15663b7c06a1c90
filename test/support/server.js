import { once } from 'node:events';
import { createServer } from 'node:http';

/** A loopback server that remembers what it was asked. */
export async function startServer(handle) {
  const requests = [];
  const server = createServer((request, response) => (requests.push(request), handle(request, response)));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    requests,
    server,
    close: () => server.close().closeAllConnections(),
  };
}

export const CORS = {
  'access-control-allow-origin': '*',
  'access-control-allow-headers': '*, authorization',
};
