import { z } from 'zod';
import { Failure } from '../../core/failure.ts';
import { publicAddress } from './credentials.ts';

/** Headers and cookies are left out here, so that nothing can store them. */
const entry = z.object({
  startedDateTime: z.string().optional(),
  request: z.object({ method: z.string(), url: z.string() }),
  response: z.object({
    status: z.number(),
    content: z.object({ text: z.string().optional(), encoding: z.string().optional() }).optional(),
  }),
});
type Entry = z.infer<typeof entry>;

export const harSchema = z.object({ log: z.object({ entries: z.array(entry) }) });

function bodyOf({ response: { status, content } }: Entry) {
  if (status < 200 || status > 299 || !content?.text) return [];
  try {
    const bytes =
      content.encoding === 'base64' && Uint8Array.from(atob(content.text), (char) => char.charCodeAt(0));
    const body: unknown = JSON.parse(bytes ? new TextDecoder().decode(bytes) : content.text);
    return typeof body === 'object' ? [body] : [];
  } catch {
    return [];
  }
}

/** Requests that differ only in an id or a query ask the same endpoint. */
function endpointOf({ request: { method, url } }: Entry) {
  const { origin, pathname } = new URL(url);
  return `${method} ${origin}${pathname.replace(/\/(?!v\d+(\/|$))[^/]*\d[^/]*/g, '/*')}`;
}

export function samplesInHar({ log }: z.infer<typeof harSchema>, match = '') {
  const answered = log.entries
    .filter((each) => URL.canParse(each.request.url))
    .filter((each) => each.request.url.includes(match) || endpointOf(each) === match)
    .flatMap((each) => bodyOf(each).map((body) => ({ ...each, body })));
  const exact = answered.filter((each) => endpointOf(each).endsWith(match));
  const chosen = match && exact.length ? exact : answered;
  const endpoints = [...new Set(chosen.map(endpointOf))];
  if (!chosen[0])
    throw new Failure(
      'INVALID_INPUT',
      `The HAR has no successful JSON response${match && ` for "${match}"`}. Export it with its content.`,
    );
  if (endpoints.length > 1 && !match)
    throw new Failure(
      'INVALID_INPUT',
      `The HAR has answers from ${endpoints.length} endpoints. Say which with a part of its address (match): ${endpoints.slice(0, 8).join(', ')}`,
    );
  const [{ request, response, startedDateTime = '' }] = chosen;
  return {
    samples: chosen.map(({ body }) => body),
    source: publicAddress(request.url).address,
    status: response.status,
    capturedAt: new Date(startedDateTime).toJSON() ?? undefined,
  };
}
