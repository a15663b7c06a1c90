import { z } from 'zod';
import { fromBase64 } from '../../core/base64.ts';
import { Failure } from '../../core/failure.ts';
import { publicAddress } from './credentials.ts';

const maybeText = z.string().optional().catch(undefined);

/** Headers and cookies are left out here, so that nothing can store them. */
export const harEntry = z.object({
  startedDateTime: maybeText,
  request: z.object({ method: z.string(), url: z.string().refine((url) => URL.canParse(url)) }),
  response: z.object({
    status: z.coerce.number(),
    content: z.object({ text: maybeText, encoding: maybeText, mimeType: maybeText }).catch({}),
  }),
});
type Entry = z.infer<typeof harEntry>;

/** One odd entry must not make the file pass for plain JSON, which would be stored with its headers. */
export const harSchema = z.object({
  log: z.object({ entries: z.array(z.looseObject({ request: z.unknown() }).nullable()) }),
});

/** Is given each text of JSON before it is parsed. */
export type Prepare = (json: string) => string;

/** `undefined` for what is no sample, and `unreadable` for what should have been one. */
function bodyOf(
  { response: { status, content } }: Entry,
  prepare: Prepare,
): { body?: unknown; unreadable?: true } | undefined {
  if (status < 200 || status > 299 || status === 204) return undefined;
  let text = content.text ?? '';
  try {
    if (content.encoding === 'base64') text = new TextDecoder().decode(fromBase64(text));
    const body: unknown = JSON.parse(prepare(text.replace(/^\uFEFF/, '')));
    return typeof body === 'object' ? { body } : undefined;
  } catch {
    return content.mimeType?.includes('json') || /^\s*[{[]/.test(text) ? { unreadable: true } : undefined;
  }
}

/** Requests that differ only in an id or a query ask the same endpoint. */
function endpointOf({ request: { method, url } }: Entry) {
  const { origin, pathname } = new URL(url);
  return `${method} ${origin}${pathname.replace(/\/(?!v\d+(\/|$))[^/]*\d[^/]*/g, '/*')}`;
}

export function samplesInHar({ log }: z.infer<typeof harSchema>, match = '', prepare: Prepare) {
  const [, method, part = ''] = /^(?:([A-Z]+) )?(.*)/s.exec(match)!;
  const entries = log.entries.flatMap((each) => harEntry.safeParse(each).data ?? []);
  const matching = entries
    .filter(({ request }) => !method || request.method === method)
    .filter((each) => each.request.url.includes(part) || endpointOf(each).includes(part))
    .flatMap((each) => {
      const read = bodyOf(each, prepare);
      return read ? { ...each, ...read } : [];
    });
  const exact = matching.filter((each) => endpointOf(each).endsWith(part));
  const candidates = exact.length ? exact : matching;
  const chosen = candidates.filter(({ unreadable }) => !unreadable);
  const endpoints = [...new Set(chosen.map(endpointOf))];
  if (!chosen[0])
    throw new Failure(
      'INVALID_INPUT',
      `The HAR has no successful JSON response${match && ` for "${match}"`}. Export it with its content.`,
    );
  if (endpoints.length > 1)
    throw Failure.advising('INVALID_INPUT', `The HAR has answers from ${endpoints.length} endpoints.`, {
      tools: `Say which with one of these or its end (match): ${endpoints.slice(0, 8).join(', ')}`,
      screen: `Under "Part of the address", type one of these or its end: ${endpoints.slice(0, 8).join(', ')}`,
    });
  const lost = candidates.filter((each) => each.unreadable && endpointOf(each) === endpoints[0]).length;
  const skipped = lost + log.entries.length - entries.length;
  const [{ request, response, startedDateTime = '' }] = chosen;
  return {
    samples: chosen.map(({ body }) => body),
    source: publicAddress(request.url).address,
    status: response.status,
    capturedAt: new Date(startedDateTime).toJSON() ?? undefined,
    note: skipped
      ? `${skipped} of the HAR's entries could not be read, being cut short or without content.`
      : undefined,
  };
}
