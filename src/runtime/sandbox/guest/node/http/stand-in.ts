import type { Socket } from 'node:net';
import type { Reply } from '../../../../exchanges/replies.ts';
import { afterIo } from '../../event-loop.ts';
import { statusCodes } from '../../recorded/constants.json';
import { timers } from '../../timers.ts';
import { readMessages, type IncomingMessage } from './incoming.ts';
import { exchange, hasRoute, routesAt, unreachable } from './services.ts';

// The far end of a connection to a service. It speaks HTTP on the socket, so it serves any client, Node's or a package's.

/** Sockets that are known to be for HTTP. They connect even where there is no route, so that the request can be listed. */
export const httpSockets = new WeakSet<object>();

/** How long a connection that no route expects may stay silent before it is refused. */
const PATIENCE_MS = 500;

export interface Destination {
  host: string;
  port: number;
  isSecure: boolean;
}

const originOf = ({ host, port, isSecure }: Destination) =>
  `${isSecure ? 'https' : 'http'}://${/^[^[]*:/.test(host) ? `[${host}]` : host}:${port}`;

export const standsIn = (client: object, destination: Destination) =>
  URL.canParse(originOf(destination)) &&
  (httpSockets.has(client) || routesAt(originOf(destination)).length > 0);

/** Each piece of a stream has a turn of the loop to itself. */
function send(socket: Socket, { status, headers, pieces, isStream }: Reply) {
  const framing = [...(isStream ? [['transfer-encoding', 'chunked']] : []), ['connection', 'close']];
  const lines = [...headers, ...framing].map(([name, value]) => `${name}: ${value}\r\n`);
  const reason = (statusCodes as Record<number, string>)[status] ?? 'unknown';
  const head = Buffer.from(`HTTP/1.1 ${status} ${reason}\r\n${lines.join('')}\r\n`);
  if (!isStream) return void socket.end(Buffer.concat([head, ...pieces]));
  socket.write(head);
  (function sendPiece(at: number) {
    const piece = pieces[at];
    if (!socket.writable) return;
    if (!piece) return void socket.end('0\r\n\r\n');
    socket.write(
      Buffer.concat([Buffer.from(`${piece.length.toString(16)}\r\n`), piece, Buffer.from('\r\n')]),
    );
    afterIo(() => sendPiece(at + 1));
  })(0);
}

/** Answers one request on `socket`, which is the other end of `client`. */
export function standIn(socket: Socket, client: Socket, destination: Destination) {
  const { origin } = new URL(originOf(destination));
  const urlOf = ({ url }: IncomingMessage) => origin + (url.startsWith('/') ? url : `/${url}`);
  const chunks: Buffer[] = [];
  let request: IncomingMessage | undefined;
  let isSettled = false;
  let isExpected = routesAt(origin).some((address) => address.origin);

  /** Also for a connection that ends or stalls too early, or that is not HTTP. */
  function settle() {
    if (isSettled) return;
    isSettled = true;
    timers.clearTimeout(watch);
    if (!request && isExpected && !socket.bytesRead) return;
    const { method, headers } = request ?? {};
    const outcome =
      request && !request.upgrade
        ? exchange({ method: method!, url: urlOf(request), headers: headers!, body: Buffer.concat(chunks) })
        : unreachable(destination.host, destination.port);
    if (outcome instanceof Error) client.destroy(outcome);
    else send(socket, outcome);
  }

  let bytesSeen = -1;
  const watch = timers.setTimeout(() => {
    // The program may only have been busy, with its bytes still on their way.
    if (isExpected) return;
    if (client.bytesWritten === bytesSeen) return settle();
    bytesSeen = client.bytesWritten;
    watch.refresh();
  }, PATIENCE_MS / 2);
  watch.unref();

  socket.unref().on('error', settle).on('close', settle);
  readMessages(socket, 'REQUEST', {
    upgrades: ({ upgrade }) => upgrade,
    upgrade: (message) => ((request = message), settle()),
    head(message) {
      request = message;
      isExpected = hasRoute({ method: message.method!, url: urlOf(message) });
      message.on('data', (chunk: Buffer) => chunks.push(chunk)).on('end', settle);
      if (/^100-continue$/i.test(String(message.headers.expect)))
        socket.write('HTTP/1.1 100 Continue\r\n\r\n');
      return true;
    },
  });
}
