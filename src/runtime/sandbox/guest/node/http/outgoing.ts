import type { Socket } from 'node:net';
import { Stream } from 'node:stream';
import { invalidType, nodeError } from '../../errors.ts';
import { nextTick } from '../../event-loop.ts';
import { popCallback, type AnyFunction } from '../../plumbing.ts';

export type HeaderValue = string | number | readonly string[];

export function validateHeaderName(name: string) {
  if (typeof name !== 'string' || !/^[\w!#$%&'*+.^`|~-]+$/.test(name))
    throw nodeError(
      'ERR_INVALID_HTTP_TOKEN',
      `Header name must be a valid HTTP token ["${name}"]`,
      TypeError,
    );
}

export function validateHeaderValue(name: string, value: unknown) {
  if (value === undefined)
    throw nodeError(
      'ERR_HTTP_INVALID_HEADER_VALUE',
      `Invalid value "undefined" for header "${name}"`,
      TypeError,
    );
  if (/[^\t\x20-\x7e\x80-\xff]/.test(String(value)))
    throw nodeError('ERR_INVALID_CHAR', `Invalid character in header content ["${name}"]`, TypeError);
}

export const alreadySent = (action: string) =>
  nodeError('ERR_HTTP_HEADERS_SENT', `Cannot ${action} headers after they are sent to the client`);

function bytesOf(chunk: unknown, encoding?: BufferEncoding) {
  if (typeof chunk === 'string') return Buffer.from(chunk, encoding ?? undefined);
  if (chunk instanceof Uint8Array) return Buffer.from(chunk);
  throw invalidType('chunk', 'of type string or an instance of Buffer or Uint8Array', chunk);
}

// No private fields: test libraries call these constructors on objects of their own.

export class OutgoingMessage extends Stream {
  socket: Socket | null = null;
  writable = true;
  destroyed = false;
  finished = false;
  writableFinished = false;
  writableHighWaterMark = 64 * 1024;
  writableLength = 0;
  chunkedEncoding = false;
  shouldKeepAlive = true;
  _header: string | null = null;
  _headerSent = false;
  _hasBody = true;
  _contentLength: number | null = null;
  _fields: Record<string, [name: string, value: HeaderValue]> = Object.create(null);
  _waiting: [Buffer, AnyFunction | undefined][] = [];

  get headersSent() {
    return this._header !== null;
  }
  get writableEnded() {
    return this.finished;
  }
  get connection() {
    return this.socket;
  }
  set connection(socket) {
    this.socket = socket;
  }

  setHeader(name: string, value: HeaderValue) {
    if (this._header) throw alreadySent('set');
    validateHeaderName(name);
    validateHeaderValue(name, value);
    this._fields[name.toLowerCase()] = [name, value];
    return this;
  }
  setHeaders(headers: Headers | Map<string, HeaderValue>) {
    for (const [name, value] of headers)
      this[name === 'set-cookie' ? 'appendHeader' : 'setHeader'](name, value);
    return this;
  }
  appendHeader(name: string, value: HeaderValue) {
    const old = this.getHeader(name);
    return this.setHeader(name, old === undefined ? value : ([old, value].flat() as string[]));
  }
  removeHeader(name: string) {
    if (this._header) throw alreadySent('remove');
    delete this._fields[name.toLowerCase()];
  }
  getHeader(name: string) {
    return this._fields[name.toLowerCase()]?.[1];
  }
  hasHeader(name: string) {
    return name.toLowerCase() in this._fields;
  }
  getHeaderNames() {
    return Object.keys(this._fields);
  }
  getRawHeaderNames() {
    return Object.values(this._fields).map(([name]) => name);
  }
  getHeaders() {
    const entries = Object.entries(this._fields).map(([key, [, value]]) => [key, value]);
    return Object.setPrototypeOf(Object.fromEntries(entries), null) as Record<string, HeaderValue>;
  }

  /** Takes headers as an object, as pairs or as a flat list. */
  _addHeaders(given: object | undefined | null) {
    if (!Array.isArray(given)) {
      for (const [name, value] of Object.entries(given ?? {})) this.setHeader(name, value as HeaderValue);
      return;
    }
    const flat = (Array.isArray(given[0]) ? given.flat() : given) as string[];
    for (let at = 0; at < flat.length; at += 2) this.removeHeader(flat[at]!);
    for (let at = 0; at < flat.length; at += 2) this.appendHeader(flat[at]!, flat[at + 1]!);
  }

  /** `defaults` come after the program's own headers, unless it set them. */
  _storeHeader(firstLine: string, defaults: Record<string, string>, framesBody: boolean) {
    const framed = this.hasHeader('content-length') || this.hasHeader('transfer-encoding');
    if (framesBody && !framed)
      Object.assign(
        defaults,
        this._contentLength === null
          ? { 'Transfer-Encoding': 'chunked' }
          : { 'Content-Length': this._contentLength },
      );
    this.chunkedEncoding = /chunked/i.test(
      String(this.getHeader('transfer-encoding') ?? defaults['Transfer-Encoding']),
    );
    const fields = [
      ...Object.values(this._fields),
      ...Object.entries(defaults).filter(([name]) => !this.hasHeader(name)),
    ];
    const lines = fields.flatMap(([name, value]) => [value].flat().map((each) => `${name}: ${each}\r\n`));
    this._header = `${firstLine}\r\n${lines.join('')}\r\n`;
  }
  _implicitHeader() {}

  _send(bytes: Buffer, callback?: AnyFunction) {
    const data = this._headerSent ? bytes : Buffer.concat([Buffer.from(this._header!, 'latin1'), bytes]);
    this._headerSent = true;
    if (!this.socket) this._waiting.push([data, callback]);
    else if (this.socket.writable) this.socket.write(data, callback);
  }
  _attach(socket: Socket) {
    this.socket = socket;
    this.emit('socket', socket);
    for (const [data, callback] of this._waiting.splice(0)) socket.write(data, callback);
  }
  _frame(bytes: Buffer) {
    if (!this._hasBody) return Buffer.alloc(0);
    if (!this.chunkedEncoding || !bytes.length) return bytes;
    return Buffer.concat([Buffer.from(`${bytes.length.toString(16)}\r\n`), bytes, Buffer.from('\r\n')]);
  }

  flushHeaders() {
    if (!this._header) this._implicitHeader();
    this._send(Buffer.alloc(0));
  }
  write(chunk: unknown, ...rest: unknown[]) {
    const callback = popCallback(rest);
    const bytes = bytesOf(chunk, rest[0] as BufferEncoding);
    if (this.finished) {
      nextTick(() => this.emit('error', nodeError('ERR_STREAM_WRITE_AFTER_END', 'write after end')));
      return false;
    }
    if (!this._header) this._implicitHeader();
    this._send(this._frame(bytes), callback);
    return true;
  }
  end(...args: unknown[]) {
    const callback = popCallback(args);
    if (this.finished) return this;
    const bytes = bytesOf(args[0] || '', args[1] as BufferEncoding);
    if (callback) this.once('finish', callback);
    if (!this._header) {
      this._contentLength = bytes.length;
      this._implicitHeader();
    }
    this.finished = true;
    const last = Buffer.from(this.chunkedEncoding && this._hasBody ? '0\r\n\r\n' : '');
    this._send(Buffer.concat([this._frame(bytes), last]), () => {
      this.writableFinished = true;
      this.emit('finish');
    });
    return this;
  }
  destroy(error?: Error) {
    if (!this.destroyed) this.socket?.destroy(error);
    this.destroyed = true;
    return this;
  }
  setTimeout(ms: number, callback?: () => void) {
    const start = (socket: Socket) => socket.setTimeout(ms, () => this.emit('timeout'));
    if (this.socket) start(this.socket);
    else this.once('socket', start);
    return callback ? this.once('timeout', callback) : this;
  }
  cork() {}
  uncork() {}
}
