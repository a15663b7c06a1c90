import { randomUUID } from 'node:crypto';
import type { Server } from 'node:http';
import { WebSocketServer, type WebSocket } from 'ws';
import { isOwnPage } from './serve.ts';

/** Lets one tab connect for each token. The token reaches it in a fragment, which no request carries. */
export function acceptPairing(server: Server) {
  const sockets = new WebSocketServer({ noServer: true });
  let expected: { path: string; accept(socket: WebSocket): void } | undefined;

  server.on('upgrade', (request, socket, head) => {
    if (!expected || request.url !== expected.path || !request.headers.origin || !isOwnPage(request))
      return void socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
    const { accept } = expected;
    expected = undefined;
    sockets.handleUpgrade(request, socket, head, accept);
  });

  return function invite() {
    const token = randomUUID();
    const connected = new Promise<WebSocket>((accept) => (expected = { path: `/pair/${token}`, accept }));
    return { fragment: `#pair=${token}`, connected };
  };
}
