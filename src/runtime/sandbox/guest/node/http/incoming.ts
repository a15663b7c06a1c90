import { HTTPParser } from 'http-parser-js';
import type { Socket } from 'node:net';
import { Readable } from 'node:stream';

/** Node keeps only the first of these, and joins any other repeated header. */
const SINGLE =
  /^(age|authorization|content-(length|type)|etag|expires|from|host|if-(un)?modified-since|last-modified|location|max-forwards|proxy-authorization|referer|retry-after|server|user-agent)$/;

export class IncomingMessage extends Readable {
  httpVersion = '1.1';
  httpVersionMajor = 1;
  httpVersionMinor = 1;
  complete = false;
  aborted = false;
  upgrade = false;
  rawHeaders: string[] = [];
  rawTrailers: string[] = [];
  headers: Record<string, string | string[]> = {};
  headersDistinct: Record<string, string[]> = Object.create(null);
  trailers = {};
  url = '';
  method: string | null = null;
  statusCode: number | null = null;
  statusMessage: string | null = null;

  constructor(public socket: Socket) {
    super();
  }

  get connection() {
    return this.socket;
  }
  set connection(socket) {
    this.socket = socket;
  }

  setTimeout(ms: number, callback?: () => void) {
    this.socket.setTimeout(ms, () => this.emit('timeout'));
    return callback ? this.on('timeout', callback) : this;
  }
  override _read() {}
  override _destroy(error: Error | null, done: (error: Error | null) => void) {
    if (!this.complete || !this.readableEnded) {
      this.aborted = true;
      this.emit('aborted');
      this.socket?.destroy?.();
    }
    done(this.listenerCount('error') ? error : null);
  }
}

function addHeader({ headers, headersDistinct }: IncomingMessage, name: string, value: string) {
  const values = (headersDistinct[name] ??= []);
  values.push(value);
  headers[name] =
    name === 'set-cookie'
      ? values
      : SINGLE.test(name)
        ? values[0]!
        : values.join(name === 'cookie' ? '; ' : ', ');
}

interface Handlers {
  /** Tells whether the message has a body to read. */
  head(message: IncomingMessage, keepAlive: boolean): boolean;
  /** The connection stops being HTTP; `rest` is what came after the head. */
  upgrade(message: IncomingMessage, rest: Buffer): void;
  upgrades(message: IncomingMessage): boolean;
  /** Tells whether it was the last message. */
  complete?(message: IncomingMessage): boolean;
  Message?: typeof IncomingMessage;
}

const STOP = 2;

/** The parser counts a body that ends in the same chunk against its limit for the next head, so it is given none. */
export function createParser(type: 'REQUEST' | 'RESPONSE') {
  HTTPParser.maxHeaderSize = Infinity;
  return new HTTPParser(type);
}

/** Turns a socket's bytes into messages. */
export function readMessages(
  socket: Socket,
  type: 'REQUEST' | 'RESPONSE',
  { Message = IncomingMessage, ...handlers }: Handlers,
) {
  HTTPParser.encoding = 'latin1' as 'ascii';
  const parser = createParser(type);
  let message: IncomingMessage | undefined;
  let upgraded = false;

  parser[HTTPParser.kOnHeadersComplete] = ({
    headers,
    method,
    url = '',
    statusCode = null,
    statusMessage = null,
    upgrade,
    shouldKeepAlive,
  }) => {
    message = Object.assign(new Message(socket), {
      rawHeaders: headers,
      url,
      statusCode,
      statusMessage,
      upgrade,
    });
    message.method = HTTPParser.methods[method] ?? null;
    for (let at = 0; at < headers.length; at += 2)
      addHeader(message, headers[at]!.toLowerCase(), headers[at + 1]!);
    upgraded = handlers.upgrades(message);
    if (upgraded) return STOP;
    return handlers.head(message, shouldKeepAlive) ? 0 : 1;
  };
  parser[HTTPParser.kOnBody] = (chunk) => void message!.push(chunk);
  parser[HTTPParser.kOnMessageComplete] = () => {
    message!.complete = true;
    message!.push(null);
    if (upgraded || !handlers.complete?.(message!)) return;
    // Packages take a socket that closes with a listener left for one that was cut off.
    socket.off('data', onData);
  };

  function onData(chunk: Buffer) {
    const used = parser.execute(chunk);
    if (used instanceof Error) return void socket.destroy(used);
    if (!upgraded) return;
    socket.off('data', onData).off('end', onEnd);
    // Neither flowing nor paused: the next `data` listener starts it again.
    Reflect.set(socket, 'readableFlowing', null);
    handlers.upgrade(message!, chunk.subarray(used));
  }
  const onEnd = () => void parser.finish();
  socket.on('data', onData).on('end', onEnd);
  socket.on('close', () => {
    if (message && !message.complete)
      message.destroy(Object.assign(new Error('aborted'), { code: 'ECONNRESET' }));
  });
}
