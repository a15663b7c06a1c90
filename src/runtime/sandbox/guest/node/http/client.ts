import EventEmitter from 'node:events';
import { connect, type NetConnectOpts, type Socket } from 'node:net';
import { urlToHttpOptions } from 'node:url';
import { AbortError, nodeError } from '../../errors.ts';
import { nextTick } from '../../event-loop.ts';
import { noteGap } from '../../gaps.ts';
import { popCallback } from '../../plumbing.ts';
import { readMessages, type IncomingMessage } from './incoming.ts';
import { OutgoingMessage } from './outgoing.ts';

interface Options {
  protocol?: string;
  host?: string;
  hostname?: string;
  port?: number | string;
  socketPath?: string;
  method?: string;
  path?: string;
  headers?: object;
  auth?: string;
  timeout?: number;
  signal?: AbortSignal;
  agent?: Agent | false;
  createConnection?: Agent['createConnection'];
}

/** Holds its options and nothing more: in memory, a new connection for each request costs nothing. */
export class Agent extends EventEmitter {
  protocol = 'http:';
  defaultPort = 80;
  keepAlive: boolean;
  maxSockets = Infinity;
  sockets = {};
  freeSockets = {};
  requests = {};

  constructor(public options: { keepAlive?: boolean } = {}) {
    super();
    this.keepAlive = options.keepAlive ?? false;
  }

  createConnection(place: object): Socket {
    return connect(place as NetConnectOpts);
  }
  destroy() {}
}

/** Interceptors supply a socket of their own. Proxy agents take over more than that, which we do not follow. */
function socketFor({ agent, createConnection, socketPath, ...options }: Options) {
  const place = { ...options, path: socketPath };
  if (!agent) return (createConnection ?? Agent.prototype.createConnection)(place);
  if (!('createSocket' in agent) && agent.createConnection) return agent.createConnection(place);
  noteGap('an http agent that makes its own connections');
  return Agent.prototype.createConnection(place);
}

const WITHOUT_BODY = /^(GET|HEAD|DELETE|OPTIONS|TRACE|CONNECT)$/;
const hangUp = () => nodeError('ECONNRESET', 'socket hang up');

export class ClientRequest extends OutgoingMessage {
  method: string;
  path: string;
  host: string;
  protocol: string;
  agent?: Agent | false;
  res: IncomingMessage | null = null;
  aborted = false;
  reusedSocket = false;

  constructor(args: unknown[], protocol: string) {
    super();
    const callback = popCallback(args);
    const parts = args.map((part) =>
      typeof part === 'string' || part instanceof URL ? urlToHttpOptions(new URL(part)) : part,
    );
    const options = Object.assign({}, ...parts) as Options;
    if (options.protocol && options.protocol !== protocol)
      throw nodeError(
        'ERR_INVALID_PROTOCOL',
        `Protocol "${options.protocol}" not supported. Expected "${protocol}"`,
        TypeError,
      );
    const defaultPort = protocol === 'https:' ? 443 : 80;
    const port = Number(options.port) || defaultPort;
    this.protocol = protocol;
    this.agent = options.agent;
    this.method = options.method?.toUpperCase() ?? 'GET';
    this.path = options.path || '/';
    this.host = options.hostname || options.host || 'localhost';
    this.shouldKeepAlive = options.agent === undefined || Boolean(options.agent && options.agent.keepAlive);
    this._addHeaders(options.headers);
    if (!this.hasHeader('host'))
      this.setHeader('Host', port === defaultPort ? this.host : `${this.host}:${port}`);
    if (options.auth && !this.hasHeader('authorization'))
      this.setHeader('Authorization', `Basic ${btoa(options.auth)}`);
    if (callback) this.once('response', callback);
    if (options.timeout) this.setTimeout(options.timeout);
    const abort = () => this.destroy(new AbortError(options.signal));
    options.signal?.addEventListener('abort', abort);

    const socket = socketFor({ ...options, port, host: this.host });
    if (protocol === 'https:') socket.once('connect', () => 'encrypted' in socket || noteGap('TLS'));
    this._listen(socket);
    this.destroy = (error) => {
      if (!this.destroyed) socket.destroy(error);
      this.destroyed = true;
      return this;
    };
    nextTick(() => this._attach(socket));
    if (options.signal?.aborted) abort();
  }

  _listen(socket: Socket) {
    let failed = false;
    const onError = (error: Error) => ((failed = true), this.emit('error', error));
    const onClose = () => {
      if (!this.res && !failed) this.emit('error', hangUp());
      this.destroyed = true;
      // The response's own end comes first, as it does with a pooled connection.
      if (this.res?.complete && !this.res.readableEnded && !this.res.destroyed)
        this.res.once('close', () => this.emit('close'));
      else this.emit('close');
    };
    socket.on('error', onError).on('close', onClose);
    readMessages(socket, 'RESPONSE', {
      upgrades: ({ upgrade }) => upgrade || this.method === 'CONNECT',
      upgrade: (response, rest) => {
        socket.off('error', onError).off('close', onClose);
        if (!this.emit(this.method === 'CONNECT' ? 'connect' : 'upgrade', response, socket, rest))
          socket.destroy();
        this.emit('close');
      },
      head: (response) => {
        const status = response.statusCode!;
        if (status < 200) return (this.emit(status === 100 ? 'continue' : 'information', response), false);
        this.res = Object.assign(response, { req: this });
        if (!this.emit('response', response)) response.resume();
        return this.method !== 'HEAD' && status !== 204 && status !== 304;
      },
      complete: (response) => response === this.res && socket.destroy(),
    });
  }

  override _implicitHeader() {
    const framesBody = !WITHOUT_BODY.test(this.method) || Boolean(this._contentLength);
    this._storeHeader(
      `${this.method} ${this.path} HTTP/1.1`,
      { Connection: this.shouldKeepAlive ? 'keep-alive' : 'close' },
      framesBody,
    );
  }
  abort() {
    if (!this.aborted) nextTick(() => this.emit('abort'));
    this.aborted = true;
    this.destroy();
  }
  setNoDelay() {}
  setSocketKeepAlive() {}
}

export const clientFor = (protocol: string) => ({
  request: (...args: unknown[]) => new ClientRequest(args, protocol),
  get: (...args: unknown[]) => new ClientRequest(args, protocol).end(),
});
