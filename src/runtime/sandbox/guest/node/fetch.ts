import type { IncomingMessage } from 'node:http';
import net from 'node:net';
import { Readable } from 'node:stream';
import tls from 'node:tls';
import { host } from '../host.ts';
import { hide } from '../plumbing.ts';
import { ClientRequest } from './http/client.ts';

// The global `fetch`, over the in-memory HTTP client. No program can import this file.

const MAX_REDIRECTS = 20;
const DEFAULT_HEADERS = {
  accept: '*/*',
  'accept-language': '*',
  'sec-fetch-mode': 'cors',
  'user-agent': 'node',
  'accept-encoding': 'gzip, deflate',
};

const failed = (cause: unknown) => new TypeError('fetch failed', { cause });

function send({ url, method, headers, signal }: Request, body?: Uint8Array) {
  const { protocol, host: authority } = new URL(url);
  if (!/^https?:$/.test(protocol)) throw failed(new Error('unknown scheme'));
  const all = { host: authority, connection: 'keep-alive', ...Object.fromEntries(headers) } as Record<
    string,
    string
  >;
  for (const [name, value] of Object.entries(DEFAULT_HEADERS)) all[name] ??= value;
  if (body || /^(POST|PUT|PATCH)$/.test(method)) all['content-length'] = String(body?.length ?? 0);
  return new Promise<IncomingMessage>((resolve, reject) => {
    // Node's fetch has connections of its own, so what a program does to the agents of `http` does not reach it.
    const createConnection = (place: net.TcpNetConnectOpts) =>
      protocol === 'https:' ? tls.connect(place) : net.connect(place);
    const request = new ClientRequest(
      url,
      { method, headers: all, createConnection, _protocol: protocol },
      resolve,
    );
    request.on('error', (error) => reject(failed(error))).end(body);
    signal.addEventListener('abort', () => {
      reject(signal.reason);
      (request.res ?? request).destroy(signal.reason);
    });
  });
}

function bodyOf(message: IncomingMessage) {
  const encoding = message.headers['content-encoding'] ?? '';
  if (!/^(gzip|deflate|br)$/.test(encoding)) return Readable.toWeb(message);
  const zlib = host.builtin<typeof import('node:zlib')>('zlib');
  return Readable.toWeb(message.pipe(encoding === 'br' ? zlib.createBrotliDecompress() : zlib.createUnzip()));
}

async function follow(request: Request, body: Uint8Array | undefined, redirects: number): Promise<Response> {
  const message = await send(request, body);
  const status = message.statusCode!;
  const { location } = message.headers;
  if (location && [301, 302, 303, 307, 308].includes(status) && request.redirect !== 'manual') {
    message.resume();
    if (request.redirect === 'error') throw failed(new Error('unexpected redirect'));
    if (redirects === MAX_REDIRECTS) throw failed(new Error('redirect count exceeded'));
    const toGet = status === 303 || (status < 303 && request.method === 'POST');
    const headers = new Headers(request.headers);
    if (toGet) headers.delete('content-type');
    const next = new Request(new URL(location, request.url), {
      method: toGet ? 'GET' : request.method,
      headers,
      signal: request.signal,
    });
    return follow(next, toGet ? undefined : body, redirects + 1);
  }

  const empty = request.method === 'HEAD' || [204, 205, 304].includes(status);
  if (empty) message.resume();
  const headers = Object.entries(message.headersDistinct).flatMap(([name, values]) =>
    values!.map((value): [string, string] => [name, value]),
  );
  const response = new Response(empty ? null : (bodyOf(message) as ReadableStream), {
    status,
    statusText: message.statusMessage,
    headers,
  });
  for (const [name, value] of Object.entries({
    url: request.url.split('#')[0],
    redirected: redirects > 0,
    type: 'basic',
  }))
    hide(response, name, value);
  return response;
}

export default async (request: Request) =>
  follow(request, request.body ? await request.bytes() : undefined, 0);
