import { host } from '../host.ts';
import { hide } from '../plumbing.ts';

// A browser drops headers such as Cookie and Set-Cookie from requests and responses. Node keeps them, so
// these classes hold their headers apart, in a Headers object that nothing guards.

const { Request: NativeRequest, Response: NativeResponse } = globalThis;

function unguarded(given: HeadersInit | undefined, implied: Headers) {
  const headers = new Headers(given);
  const type = implied.get('content-type');
  if (type && !headers.has('content-type')) headers.set('content-type', type);
  return headers;
}

/** Node also takes any async iterable as a body, its own streams among them. */
function asBody(body: unknown) {
  const iterates =
    typeof body === 'object' && body && Symbol.asyncIterator in body && !(body instanceof ReadableStream);
  if (!iterates) return body as BodyInit | null | undefined;
  return (ReadableStream as unknown as { from(source: unknown): ReadableStream }).from(
    (async function* () {
      for await (const chunk of body as AsyncIterable<string>) yield Buffer.from(chunk);
    })(),
  );
}

export class Request extends NativeRequest {
  constructor(input: RequestInfo | URL, init: RequestInit = {}) {
    if (!(input instanceof NativeRequest) && !URL.canParse(input))
      throw new TypeError(`Failed to parse URL from ${input}`);
    super(input, init.body ? Object.create(init, { body: { value: asBody(init.body) } }) : init);
    const inherited = input instanceof NativeRequest ? input.headers : undefined;
    this.#headers = unguarded(init.headers ?? inherited, super.headers);
  }

  readonly #headers: Headers;

  override get headers() {
    return this.#headers;
  }

  override clone() {
    return new Request(super.clone(), { headers: this.headers });
  }
}

export class Response extends NativeResponse {
  constructor(body?: BodyInit | null, init?: ResponseInit) {
    super(asBody(body), init);
    this.#headers = unguarded(init?.headers, super.headers);
  }

  readonly #headers: Headers;

  override get headers() {
    return this.#headers;
  }

  override clone() {
    const { status, statusText, headers, url } = this;
    const copy = new Response(super.clone().body, { status, statusText, headers });
    return (hide(copy, 'url', url), copy);
  }

  static override json(data: unknown, init?: ResponseInit) {
    const headers = unguarded(init?.headers, new Headers({ 'content-type': 'application/json' }));
    return new Response(JSON.stringify(data), {
      status: init?.status,
      statusText: init?.statusText,
      headers,
    });
  }

  static override redirect(url: string | URL, status = 302) {
    return new Response(null, { status, headers: { location: new URL(url).href } });
  }
}

export async function fetch(input: RequestInfo | URL, init?: RequestInit): Promise<globalThis.Response> {
  const request = new Request(input, init);
  request.signal.throwIfAborted();
  if (request.url.startsWith('data:')) {
    const [, type, base64, data] = /^data:(.*?)(;base64)?,(.*)$/s.exec(request.url) ?? [];
    const body = Buffer.from(decodeURIComponent(data ?? ''), base64 ? 'base64' : 'utf8');
    return new Response(body, { statusText: 'OK', headers: { 'content-type': type || 'text/plain' } });
  }
  return host.builtin<(request: Request) => Promise<Response>>('fetch')(request);
}
