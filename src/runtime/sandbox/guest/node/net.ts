import EventEmitter from 'node:events';
import { Duplex, type DuplexOptions } from 'node:stream';
import { isLoopback } from '../../../route-matching.ts';
import { nodeError } from '../errors.ts';
import { afterIo, keepAlive, nextTick } from '../event-loop.ts';
import { noteGap } from '../gaps.ts';
import { callable, hide, popCallback } from '../plumbing.ts';
import { systemError } from '../system-errors.ts';
import { hostBehind, unreachable } from './http/services.ts';
import { standIn, standsIn } from './http/stand-in.ts';

// Sockets in memory: a program can reach its own servers, the run's routes and nothing else.

interface Place {
  port?: number | string;
  host?: string;
  path?: string;
}

const listening = new Map<number | string, Server>();
let lastPort = 40000;

function placeOf([first, second]: unknown[]): Place & DuplexOptions {
  if (typeof first === 'object') return first ?? {};
  if (typeof first === 'string' && !/^\d+$/.test(first)) return { path: first };
  return { port: first as number, host: typeof second === 'string' ? second : undefined };
}

/** What Node's socket asks to connect and to write. Interceptors such as msw and nock take its place. */
interface Handle {
  owner: Socket;
  connect(request: { place: Place; oncomplete(): void }): void;
  close(): void;
}

class Socket extends Duplex {
  connecting = false;
  bytesRead = 0;
  bytesWritten = 0;
  remoteAddress?: string;
  remotePort?: number;
  remoteFamily?: string;
  localAddress?: string;
  localPort?: number;
  _peer?: Socket;
  _idle?: NodeJS.Timeout;
  declare _handle: Handle;

  constructor(options?: DuplexOptions) {
    super({ allowHalfOpen: options?.allowHalfOpen ?? false });
    const connect: Handle['connect'] = ({ place, oncomplete }) => void (this._open(place) && oncomplete());
    hide(this, '_handle', { owner: this, connect, close() {} } satisfies Handle);
  }

  get readyState() {
    return this.connecting ? 'opening' : this.destroyed ? 'closed' : 'open';
  }

  _join(peer: Socket, localPort: number, remotePort: number) {
    hide(this, '_peer', peer);
    Object.assign(this, {
      localPort,
      remotePort,
      localAddress: '127.0.0.1',
      remoteAddress: '127.0.0.1',
      remoteFamily: 'IPv4',
    });
    this.ref();
  }

  connect(...args: unknown[]) {
    const callback = popCallback(args);
    const place = placeOf(args);
    if (callback) this.once('connect', callback);
    this.connecting = true;
    const oncomplete = () => {
      this.connecting = false;
      this.emit('connect');
      this.emit('ready');
    };
    afterIo(() => this.destroyed || this._handle.connect({ place, oncomplete }));
    return this;
  }

  /** A server of the program's own comes before a route. Tells whether either was there. */
  _open({ port, path, host: named }: Place) {
    const host = hostBehind(named || 'localhost');
    const server = isLoopback(host) ? listening.get(path || Number(port)) : undefined;
    const destination = { host, port: Number(port), isSecure: 'encrypted' in this };
    if (!server && (path || !standsIn(this, destination)))
      return (this.destroy(unreachable(host, path || port)), false);
    if (server && destination.isSecure) noteGap('TLS');
    const accepted = new Socket({ allowHalfOpen: server?.allowHalfOpen });
    this._join(accepted, ++lastPort, Number(port));
    accepted._join(this, Number(port), lastPort);
    if (server) server._accept(accepted);
    else standIn(accepted as never, this as never, destination);
    return true;
  }

  _send(chunk: Buffer | null, done: () => void) {
    if (this.connecting) return void this.once('connect', () => this._send(chunk, done));
    const { owner } = this._handle;
    owner.bytesWritten += chunk?.length ?? 0;
    this._unrefTimer();
    afterIo(() => owner._peer?._receive(chunk));
    done();
  }
  _unrefTimer() {
    this._idle?.refresh();
  }
  _receive(chunk: Buffer | null) {
    if (this.destroyed || this.readableEnded) return;
    this.bytesRead += chunk?.length ?? 0;
    this._unrefTimer();
    this.push(chunk);
    this.read(0);
  }
  override _read() {}
  _writeGeneric(isList: boolean, data: Buffer | { chunk: Buffer }[], _encoding: string, done: () => void) {
    const chunks = isList ? (data as { chunk: Buffer }[]).map(({ chunk }) => chunk) : [data as Buffer];
    this._send(Buffer.concat(chunks), done);
  }
  override _write(chunk: Buffer, encoding: string, done: () => void) {
    this._writeGeneric(false, chunk, encoding, done);
  }
  override _writev(chunks: { chunk: Buffer }[], done: () => void) {
    this._writeGeneric(true, chunks, '', done);
  }
  override _final(done: () => void) {
    this._send(null, done);
  }
  override _destroy(error: Error | null, done: (error: Error | null) => void) {
    this.connecting = false;
    this.unref().setTimeout(0);
    afterIo(() => this._peer?._receive(null));
    done(error);
  }

  setTimeout(ms: number, callback?: () => void) {
    clearTimeout(this._idle);
    this._idle = ms ? setTimeout(() => this.emit('timeout'), ms).unref() : undefined;
    return callback ? this.once('timeout', callback) : this;
  }
  address() {
    return { address: this.localAddress, family: 'IPv4', port: this.localPort };
  }
  destroySoon() {
    this.end(() => this.destroy());
  }
  setNoDelay() {
    return this;
  }
  setKeepAlive() {
    return this;
  }
  ref() {
    return (keepAlive(this, Boolean(this._peer) && !this.destroyed), this);
  }
  unref() {
    return (keepAlive(this, false), this);
  }
}

class Server extends EventEmitter {
  allowHalfOpen: boolean;
  _sockets = new Set<Socket>();
  _address: string | { address: string; family: string; port: number } | null = null;

  constructor(...args: unknown[]) {
    super();
    const listener = popCallback(args);
    if (listener) this.on('connection', listener);
    this.allowHalfOpen = (args[0] as DuplexOptions | undefined)?.allowHalfOpen ?? false;
  }

  get listening() {
    return this._address !== null;
  }
  /** Test libraries close a server only if it has one. */
  get _handle() {
    return this.listening ? {} : null;
  }

  listen(...args: unknown[]) {
    if (this.listening)
      throw nodeError(
        'ERR_SERVER_ALREADY_LISTEN',
        'Listen method has been called more than once without closing.',
      );
    const callback = popCallback(args);
    const { host, path, ...wanted } = placeOf(args);
    const port = Number(wanted.port) || ++lastPort;
    const address = host === 'localhost' ? '127.0.0.1' : (host ?? '::');
    if (callback) this.once('listening', callback);
    if (listening.has(path ?? port)) {
      const message = `listen EADDRINUSE: address already in use ${path ?? `${address}:${port}`}`;
      nextTick(() => this.emit('error', systemError('EADDRINUSE', 'listen', message, { address, port })));
      return this;
    }
    listening.set(path ?? port, this);
    this._address = path ?? { address, family: address.includes(':') ? 'IPv6' : 'IPv4', port };
    nextTick(() => this.emit('listening'));
    return this.ref();
  }

  _accept(socket: Socket) {
    this._sockets.add(socket);
    socket.once('close', () => (this._sockets.delete(socket), this._closeIfDrained()));
    this.emit('connection', Object.assign(socket, { server: this }));
  }
  _closeIfDrained() {
    if (!this.listening && !this._sockets.size) nextTick(() => this.emit('close'));
  }

  close(callback?: (error?: Error) => void) {
    const error = this.listening ? undefined : nodeError('ERR_SERVER_NOT_RUNNING', 'Server is not running.');
    if (callback) this.once('close', () => (error ? callback(error) : callback()));
    for (const [place, server] of listening) if (server === this) listening.delete(place);
    this._address = null;
    this._closeIfDrained();
    return this.unref();
  }
  address() {
    return this._address;
  }
  getConnections(callback: (error: null, count: number) => void) {
    nextTick(callback, null, this._sockets.size);
  }
  ref() {
    return (keepAlive(this, this.listening), this);
  }
  unref() {
    return (keepAlive(this, false), this);
  }
  [Symbol.asyncDispose]() {
    return new Promise((resolve) => this.close(resolve));
  }
}

const isIPv4 = (text: string) => /^((25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)(\.(?!$)|$)){4}$/.test(text);
const isIPv6 = (text: string) =>
  /^[\da-f:.]+(%[\w.:-]+)?$/i.test(text) && URL.canParse(`http://[${text.split('%')[0]}]`);
const connect = (...args: unknown[]) => new Socket(placeOf(args)).connect(...args);

export default {
  ...{
    Socket: callable(Socket),
    Stream: Socket,
    Server: callable(Server),
    connect,
    createConnection: connect,
    isIPv4,
    isIPv6,
  },
  createServer: (...args: unknown[]) => new Server(...args),
  isIP: (text: string) => (isIPv4(text) ? 4 : isIPv6(text) ? 6 : 0),
  getDefaultAutoSelectFamily: () => true,
};
