import { z } from 'zod';
import { fromBase64 } from '../../core/base64.ts';
import { addressOf, isFinalStatus } from '../../runtime/route-matching.ts';
import type { Route } from '../../runtime/routes.ts';
import { harEntry, type harSchema } from './har.ts';

const header = z.object({ name: z.string(), value: z.coerce.string() });

const entry = harEntry.extend({
  response: harEntry.shape.response.extend({
    headers: z.array(header.catch({ name: '', value: '' })).catch([]),
    content: harEntry.shape.response.shape.content.and(z.object({ size: z.number().optional() }).catch({})),
  }),
});
type Entry = z.infer<typeof entry>;

/** What a browser loads to show a page, and no program asks a service for. */
const PART_OF_PAGE = /^(image|font|video|audio)\/|css|html|[aj]\w+script|wasm|font-/i;

/** They are for browsers and caches, or tell how the body travelled, and would only make a link longer. */
const UNREAD_HEADER =
  /^(:|access-control-|content-(security|length|encoding)|cross-origin-|x-(frame|xss|content-type)-|cf-|(strict-transport-security|alt-svc|nel|report-to|vary|via|server|server-timing|date|age|expires|pragma|cache-control|connection|keep-alive|transfer-encoding|\w+-policy)$)/i;

export function headersOf(pairs: z.infer<typeof header>[]) {
  const headers = new Map<string, string[]>();
  for (const { name, value } of pairs.filter((each) => each.name && !UNREAD_HEADER.test(each.name)))
    headers.set(name.toLowerCase(), [...(headers.get(name.toLowerCase()) ?? []), value]);
  return Object.fromEntries([...headers].map(([name, values]) => [name, values[1] ? values : values[0]!]));
}

/** `undefined` where the reply had a body and the HAR does not hold it whole. */
function bodyOf({
  request,
  response: { status, content },
}: Entry): Pick<Route, 'text' | 'base64'> | undefined {
  const { text = '', encoding, mimeType = '', size } = content;
  if (!text) {
    const isEmpty = size === 0 && !mimeType.includes('json');
    const isBare =
      request.method === 'HEAD' || status === 204 || (status > 300 && status < 400 && status !== 304);
    return isBare || (isEmpty && status !== 304) ? {} : undefined;
  }
  let decoded = text;
  if (encoding === 'base64') {
    const base64 = z.base64().safeParse(text.replace(/\s/g, '')).data;
    if (!base64) return undefined;
    decoded = new TextDecoder().decode(fromBase64(base64));
    if (/[\0\uFFFD]/.test(decoded)) return { base64 };
  }
  decoded = decoded.replace(/^\uFEFF/, '');
  // Browsers cut a long body short without saying so.
  const isCut = /[/+]json\b(?!-)/.test(mimeType) && /^\s*[{[]/.test(decoded) && !/[}\]]\s*$/.test(decoded);
  return isCut ? undefined : { text: decoded };
}

/** The replies in a HAR, in its order, and the requests whose replies it does not hold. */
export function routesInHar({ log }: z.infer<typeof harSchema>, isWanted?: (route: Route) => boolean) {
  const routes: Route[] = [];
  const lost: Route[] = [];
  const entries = log.entries.flatMap((each) => entry.safeParse(each).data ?? []);
  for (const each of entries) {
    const { method, url } = each.request;
    const { status, headers, content } = each.response;
    const type = content.mimeType?.includes('/') ? { 'content-type': content.mimeType } : undefined;
    // With 304 the browser used the body in its cache, which a program here does not have.
    const route: Route = {
      method: method.trim().toUpperCase(),
      url,
      status: status === 304 ? 200 : status,
      headers: { ...type, ...headersOf(headers) },
    };
    const isForProgram = route.method !== 'OPTIONS' && !PART_OF_PAGE.test(content.mimeType ?? '');
    if (!/^https?:/i.test(url) || !addressOf(url)) continue;
    if (!(isWanted ? isWanted({ ...route, status: 200 }) : isForProgram)) continue;
    const body = isFinalStatus(status) ? bodyOf(each) : undefined;
    if (body) routes.push({ ...route, ...body });
    else lost.push(route);
  }
  return { routes, lost, unreadable: log.entries.length - entries.length };
}
