import { Server as NetServer, type Socket } from 'node:net';
import { nodeError } from '../../errors.ts';
import { nextTick } from '../../event-loop.ts';
import { popCallback } from '../../plumbing.ts';
import { statusCodes } from '../../recorded/constants.json';
import { IncomingMessage, readMessages } from './incoming.ts';
import { alreadySent, OutgoingMessage } from './outgoing.ts';

export const STATUS_CODES: Record<number, string> = statusCodes;

export class ServerResponse extends OutgoingMessage {
  statusCode = 200;
  statusMessage?: string;
  sendDate = true;
  _keepAliveSeconds = 5;

  constructor(public req: IncomingMessage) {
    super();
    this._hasBody = req.method !== 'HEAD';
  }

  writeHead(status: number, reason?: string | object, headers?: object) {
    if (this._header) throw alreadySent('write');
    if (!(status >= 100 && status <= 999))
      throw nodeError('ERR_HTTP_INVALID_STATUS_CODE', `Invalid status code: ${status}`, RangeError);
    this.statusCode = status |= 0;
    this.statusMessage =
      typeof reason === 'string' ? reason : this.statusMessage || STATUS_CODES[status] || 'unknown';
    this._addHeaders(typeof reason === 'string' ? headers : (headers ?? reason));
    if (status === 204 || status === 304 || status < 200) this._hasBody = false;
    if (this.hasHeader('connection'))
      this.shouldKeepAlive = !/close/i.test(String(this.getHeader('connection')));
    const defaults = {
      ...(this.sendDate && { Date: new Date().toUTCString() }),
      Connection: this.shouldKeepAlive ? 'keep-alive' : 'close',
      ...(this.shouldKeepAlive &&
        !this.hasHeader('connection') && { 'Keep-Alive': `timeout=${this._keepAliveSeconds}` }),
    };
    this._storeHeader(`HTTP/1.1 ${status} ${this.statusMessage}`, defaults, this._hasBody);
    return this;
  }
  override _implicitHeader() {
    this.writeHead(this.statusCode);
  }
  writeContinue() {
    this.socket?.write('HTTP/1.1 100 Continue\r\n\r\n');
  }
  assignSocket(socket: Socket) {
    this._attach(socket);
  }
  detachSocket() {
    this.socket = null;
  }
}

interface Options {
  IncomingMessage?: typeof IncomingMessage;
  ServerResponse?: typeof ServerResponse;
}

/** The connections that have a response under way. */
const busy = new WeakSet<Socket>();

function serve(server: Server, socket: Socket) {
  const { IncomingMessage: Message, ServerResponse: Reply = ServerResponse } = server._options;
  const eventFor = ({ method }: IncomingMessage) => (method === 'CONNECT' ? 'connect' : 'upgrade');

  function head(request: IncomingMessage, keepAlive: boolean) {
    const response = Object.assign(new Reply(request), {
      shouldKeepAlive: keepAlive,
      _keepAliveSeconds: Math.floor(server.keepAliveTimeout / 1000),
    });
    function close() {
      response.destroyed = true;
      response.emit('close');
    }
    busy.add(socket.once('close', close));
    response.assignSocket(socket);
    response.on('finish', () => {
      busy.delete(socket.off('close', close));
      if (!request.listenerCount('data') && !request.listenerCount('readable')) request.resume();
      nextTick(close);
      if (!response.shouldKeepAlive || !server.listening) socket.destroySoon();
    });
    if (request.headers.expect === '100-continue') response.writeContinue();
    server.emit('request', request, response);
    return true;
  }

  socket.on('error', (error) => server.emit('clientError', error, socket));
  readMessages(socket, 'REQUEST', {
    Message,
    head,
    upgrades: (request) => request.upgrade && server.listenerCount(eventFor(request)) > 0,
    upgrade: (request, rest) => (busy.add(socket), server.emit(eventFor(request), request, socket, rest)),
  });
}

export class Server extends NetServer {
  timeout = 0;
  keepAliveTimeout = 5000;
  headersTimeout = 60_000;
  requestTimeout = 300_000;
  _options: Options;
  declare _sockets: Set<Socket>;

  constructor(...args: unknown[]) {
    super();
    const listener = popCallback(args);
    this._options = args[0] ?? {};
    if (listener) this.on('request', listener);
    this.on('connection', function (this: Server, socket) {
      serve(this, socket);
    });
  }

  override close(callback?: () => void) {
    this.closeIdleConnections();
    return super.close(callback);
  }
  closeIdleConnections() {
    for (const socket of this._sockets) if (!busy.has(socket)) socket.destroy();
  }
  closeAllConnections() {
    for (const socket of this._sockets) socket.destroy();
  }
  setTimeout(ms: number) {
    this.timeout = ms;
    return this;
  }
}
