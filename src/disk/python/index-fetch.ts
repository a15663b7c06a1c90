import fetchWithProxies from 'make-fetch-happen';
import { unescape } from 'node:querystring';
import { Readable } from 'node:stream';

const REDIRECTS = 10;

export interface IndexRequest {
  method?: string;
  accept?: string;
  signal?: AbortSignal;
}

/** An address without its credentials, and the header that carries them. */
export function splitCredentials(written: string) {
  const url = new URL(written);
  const pair = [url.username, url.password].map((part) => unescape(part)).join(':');
  url.username = url.password = '';
  return { url, authorization: pair === ':' ? undefined : `Basic ${Buffer.from(pair).toString('base64')}` };
}

/** Asks for something that `index` serves or lists. Its credentials go to its own origin alone, wherever redirects lead. */
export async function fetchFor(
  index: string,
  address: string,
  { method, accept = '*/*', signal }: IndexRequest,
  ca?: string,
) {
  const own = splitCredentials(index);
  let { url } = splitCredentials(address);
  for (let redirects = 0; redirects <= REDIRECTS; redirects++) {
    const authorization = url.origin === own.url.origin && own.authorization;
    const headers = { accept, 'user-agent': 'touchstone', ...(authorization && { authorization }) };
    const answer = await fetchWithProxies(url.href, {
      method,
      headers,
      // The library takes a signal, which its types leave out.
      ...{ signal },
      ca,
      redirect: 'manual',
      retry: 0,
    }).catch((error: NodeJS.ErrnoException) => {
      // The library's message has the address, whose path may be a secret.
      throw new Error(error.code ?? 'the connection failed', { cause: error });
    });
    const location = answer.status >= 300 && answer.status < 400 && answer.headers.get('location');
    const hasBody = answer.status === 200 && method !== 'HEAD';
    if (!hasBody) answer.body.on('error', () => {}).resume();
    if (!location) {
      const body = hasBody
        ? (Readable.toWeb(Readable.from(answer.body, { objectMode: false })) as ReadableStream<Uint8Array>)
        : null;
      return { status: answer.status, body, url: url.href, retryAfter: answer.headers.get('retry-after') };
    }
    ({ url } = splitCredentials(new URL(location, url).href));
  }
  throw new Error('it redirects without end');
}
