import EventEmitter from 'node:events';
import { Duplex } from 'node:stream';
import type { Reply } from '../../../../exchanges/replies.ts';
import { afterIo, nextTick } from '../../event-loop.ts';
import { noteGap } from '../../gaps.ts';
import { popCallback } from '../../plumbing.ts';
import { exchange, routesAt, unreachable } from './services.ts';

// A client of HTTP/2 for the run's routes. No frames travel: a stream gets its reply once its request has ended.

type Headers = Record<string, unknown>;

class ClientHttp2Stream extends Duplex {
  rstCode = 0;
  aborted = false;
  readonly #chunks: Buffer[] = [];

  constructor(
    public session: ClientHttp2Session,
    public sentHeaders: Headers,
  ) {
    super();
  }

  override _read() {}
  override _write(chunk: Buffer, _encoding: string, done: () => void) {
    this.#chunks.push(chunk);
    done();
  }
  override _final(done: () => void) {
    const { sentHeaders: headers } = this;
    const [method, path] = [String(headers[':method'] ?? 'GET'), String(headers[':path'] ?? '/')];
    afterIo(() => {
      const url = this.session.origin + (path.startsWith('/') ? path : `/${path}`);
      const outcome = exchange({ method, url, headers, body: Buffer.concat(this.#chunks) });
      if (outcome instanceof Error) this.destroy(outcome);
      else if (!this.destroyed) this.#receive(outcome);
    });
    done();
  }

  #receive({ status, headers, pieces }: Reply) {
    this.emit('response', { ...Object.fromEntries(headers), ':status': status }, 0);
    const pushPiece = (at: number) => {
      this.push(pieces[at] ?? null);
      if (at < pieces.length) afterIo(() => pushPiece(at + 1));
    };
    pushPiece(0);
  }

  close(code = 0, callback?: () => void) {
    this.rstCode = code;
    if (callback) this.once('close', callback);
    this.destroy();
  }
  setTimeout() {
    return this;
  }
}

class ClientHttp2Session extends EventEmitter {
  closed = false;
  destroyed = false;
  connecting = true;
  socket = new EventEmitter();

  constructor(public origin: string) {
    super();
  }

  request(headers: Headers = {}, { endStream }: { endStream?: boolean } = {}) {
    // Such a call needs trailers and messages both ways, which a route cannot hold.
    if (/grpc/.test(String(headers['content-type'])))
      noteGap(`the network (gRPC to ${this.origin})`, 'network');
    const stream = new ClientHttp2Stream(this, headers);
    return (endStream ?? /^(GET|HEAD|DELETE)$/.test(String(headers[':method'] ?? 'GET')))
      ? stream.end()
      : stream;
  }
  close(callback?: () => void) {
    if (callback) this.once('close', callback);
    if (!this.closed) nextTick(() => this.emit('close'));
    this.closed = true;
  }
  destroy() {
    this.destroyed = true;
    this.close();
  }
  setTimeout() {
    return this;
  }
  settings() {}
  ref() {}
  unref() {}
}

export function connect(authority: string | URL, ...rest: unknown[]) {
  const callback = popCallback(rest);
  const { origin, hostname, port } = new URL(authority);
  const session = new ClientHttp2Session(origin);
  if (callback) session.once('connect', callback);
  afterIo(() => {
    session.connecting = false;
    session.emit('connect', session, session.socket);
    // The program may wait for the server to speak first, and must not pass for one that has nothing more to do.
    if (!routesAt(origin).length) unreachable(hostname, port);
  });
  return session;
}
