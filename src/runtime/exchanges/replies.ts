import { fromBase64 } from '../../core/base64.ts';
import type { Route } from '../routes.ts';

export interface Reply {
  status: number;
  headers: [name: string, value: string][];
  /** The body, in the pieces in which it arrives. */
  pieces: Uint8Array[];
  isStream: boolean;
}

/** They describe how the recorded body travelled, and a route holds it as it was once it had arrived. */
const OF_TRANSPORT = /^(content-(length|encoding)|transfer-encoding|connection|keep-alive)$/;
const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/;
const encoder = new TextEncoder();
const EVENTS = /^\s*(data|event|id|retry):/;

function impliedType({ json, text, base64 }: Route) {
  if (json !== undefined) return 'application/json';
  if (base64) return 'application/octet-stream';
  return text && (EVENTS.test(text) ? 'text/event-stream' : 'text/plain; charset=utf-8');
}

/** A stream of events arrives one event at a time, and one of JSON Lines one line at a time. */
function endOfPiece(type: string) {
  if (/event-stream/i.test(type)) return /(?<=\n\r?\n)/;
  return /nd-?json|jsonl|json-seq/i.test(type) ? /(?<=\n)/ : undefined;
}

/** What a server would have sent to give the reply that `route` records. */
export function replyOf(route: Route, method: string): Reply {
  const { status, json, text, base64 = '' } = route;
  const headers = Object.entries(route.headers ?? {})
    // Browsers write the values of a repeated header on lines of one text.
    .flatMap(([name, values]) =>
      [values]
        .flat()
        .flatMap((value) => value.split(/[\r\n]+/))
        .map((value): [string, string] => [name.toLowerCase(), value.replaceAll('\0', '')]),
    )
    .filter(([name]) => HEADER_NAME.test(name) && !OF_TRANSPORT.test(name));
  const given = headers.find(([name]) => name === 'content-type')?.[1];
  const type = given ?? impliedType(route);
  if (type && given === undefined) headers.push(['content-type', type]);

  const written = json === undefined ? text : JSON.stringify(json);
  const end = written ? endOfPiece(type ?? '') : undefined;
  const whole = written === undefined ? fromBase64(base64) : encoder.encode(written);
  const mayHaveBody = status !== 204 && status !== 304;
  const hasBody = mayHaveBody && method !== 'HEAD' && whole.length > 0;
  if (mayHaveBody && !end) {
    // The reply to HEAD tells the size of a body that the route does not hold.
    const told = Object.entries(route.headers ?? {}).find(([name]) => /^content-length$/i.test(name));
    headers.push(['content-length', String((method === 'HEAD' && Number(told?.[1])) || whole.length)]);
  }
  const pieces = !hasBody ? [] : end ? written!.split(end).map((piece) => encoder.encode(piece)) : [whole];
  return { status, headers, pieces, isStream: hasBody && end !== undefined };
}
