import type { Socket } from 'node:net';
import { urlToHttpOptions } from 'node:url';
import { AbortError, invalidType, nodeError } from '../../errors.ts';
import { nextTick } from '../../event-loop.ts';
import { noteGap } from '../../gaps.ts';
import { popCallback } from '../../plumbing.ts';
import { Agent, connectWith, type Connect } from './agent.ts';
import { readMessages, type IncomingMessage } from './incoming.ts';
import { OutgoingMessage } from './outgoing.ts';
import { httpSockets } from './stand-in.ts';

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
  createConnection?: Connect;
  defaultPort?: number;
  /** These two come from the module that was asked. */
  _protocol?: string;
  _defaultAgent?: Agent;
}

export const defaultAgent = new Agent({ keepAlive: true });

const WITHOUT_BODY = /^(GET|HEAD|DELETE|OPTIONS|TRACE|CONNECT)$/;
const hangUp = () => nodeError('ECONNRESET', 'socket hang up');

export class ClientRequest extends OutgoingMessage {
  method: string;
  path: string;
  host: string;
  protocol: string;
  agent?: Agent;
  res: IncomingMessage | null = null;
  aborted = false;
  reusedSocket = false;
  /** It is there before `socket`, which is set when the program is told of it. */
  _connection?: Socket;
  _abortedWith?: Error;

  constructor(...args: unknown[]) {
    super();
    const callback = popCallback(args);
    const parts = args.map((part) =>
      typeof part === 'string' || part instanceof URL ? urlToHttpOptions(new URL(part)) : part,
    );
    const options = Object.assign({}, ...parts) as Options;
    const { _defaultAgent: usual = defaultAgent, createConnection } = options;
    const isAgents = options.agent && options.protocol && options.protocol === options.agent.protocol;
    const protocol = isAgents ? options.protocol! : (options._protocol ?? 'http:');
    if (options.agent && typeof options.agent.addRequest !== 'function')
      throw invalidType('options.agent', 'one of Agent-like Object, undefined, or false', options.agent);
    if (options.protocol && options.protocol !== protocol)
      throw nodeError(
        'ERR_INVALID_PROTOCOL',
        `Protocol "${options.protocol}" not supported. Expected "${protocol}"`,
        TypeError,
      );
    const defaultPort = protocol === 'https:' ? 443 : 80;
    const port = Number(options.port) || options.defaultPort || defaultPort;
    this.protocol = protocol;
    this.agent = options.agent || (createConnection && options.agent !== false ? undefined : usual);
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

    const place = { ...options, protocol, port, host: this.host };
    if (this.agent) this.agent.addRequest(this, place);
    else connectWith(createConnection!, place, (error, socket) => this.onSocket(socket, error));
    if (options.signal?.aborted) abort();
  }

  /** An agent calls this, at once or later, with the connection that it has made. */
  onSocket(socket?: Socket, error?: Error | null) {
    if (!socket || error) {
      this.destroyed = true;
      return nextTick(() => (this.emit('error', error ?? hangUp()), this.emit('close')));
    }
    // A proxy's agent has spoken on the socket already, and goes on to rewrite parts of Node's request that ours lacks.
    if (this.agent && 'connect' in this.agent && socket.remoteAddress)
      noteGap('an http agent that makes its own connections');
    httpSockets.add((this._connection = socket));
    this._listen(socket);
    if (this.destroyed) socket.destroy(this._abortedWith);
    nextTick(() => this._attach(socket));
  }

  override destroy(error?: Error) {
    if (!this.destroyed) this._connection?.destroy(error);
    this._abortedWith ??= error;
    this.destroyed = true;
    return this;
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
      complete: (response) => response === this.res && Boolean(socket.destroy()),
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

/** The part that `http` and `https` share. A program may put another agent in the place of `globalAgent`. */
export function clientFor(globalAgent: Agent) {
  const { protocol } = globalAgent;
  function request(...args: unknown[]) {
    const callback = popCallback(args);
    return new ClientRequest(...args, { _protocol: protocol, _defaultAgent: client.globalAgent }, callback);
  }
  const client = { globalAgent, request, get: (...args: unknown[]) => request(...args).end() };
  return client;
}
