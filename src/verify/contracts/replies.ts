import { z } from 'zod';
import { Failure } from '../../core/failure.ts';
import { LIMITS } from '../../core/limits.ts';
import { clip, plural } from '../../core/text.ts';
import { withoutFences } from '../../pasted/markdown.ts';
import { addressOf, endpointOf, isFinalStatus, routeFinder } from '../../runtime/route-matching.ts';
import { givenRoute, type Route } from '../../runtime/routes.ts';
import { withNumbersMarked, withNumbersRestored } from './exact-numbers.ts';
import { fixtureSchema } from './fixture.ts';
import { harSchema } from './har.ts';
import { headersOf, routesInHar } from './har-routes.ts';
import { documentsIn } from './samples.ts';

/** The request that a reply is for, and the status to give it where the text names none. */
export type Wanted = Pick<Route, 'method' | 'url'> & { status?: number };

export interface Replies {
  routes: Route[];
  /** What had to be left out, or how a text that could mean two things was taken. */
  note?: string;
}

const invalid = (message: string) => new Failure('INVALID_INPUT', message);

/** JSON with a number that JavaScript would round, such as a 64-bit id, stays text. */
function withJson(route: Route, value: unknown): Route {
  const marked = JSON.stringify(value);
  const text = withNumbersRestored(marked);
  if (text === marked) return { ...route, json: value };
  const hasType = Object.keys(route.headers ?? {}).some((name) => /^content-type$/i.test(name));
  const headers = hasType ? route.headers : { ...route.headers, 'content-type': 'application/json' };
  return { ...route, headers, json: undefined, text };
}

function assertUsable(route: Route, name: string) {
  if (!/^[A-Z-]+$/.test(route.method)) throw invalid(`${name} needs a method, such as GET.`);
  if (!addressOf(route.url) || /\s/.test(route.url.split('/').slice(0, 3).join('/')))
    throw invalid(`${name} needs an address that starts with https://, http:// or /.`);
  if (!isFinalStatus(route.status))
    throw invalid(`${name} needs a status from 200 to 599, not ${route.status}.`);
  return route;
}

const routeFor = ({ method, url, status = 200 }: Wanted) =>
  assertUsable({ method: method.trim().toUpperCase(), url: url.trim(), status }, 'The reply');

const answers = (wanted: Wanted) => (route: Route) => routeFinder([route])(wanted).length > 0;

const fewOf = (routes: Route[]) => clip([...new Set(routes.map(endpointOf))].slice(0, 5).join(', '), 400);

function fromHar(har: z.infer<typeof harSchema>, wanted?: Wanted): Replies {
  const { routes, lost, unreadable } = routesInHar(har, wanted && answers(wanted));
  if (!routes.length && lost.length)
    throw invalid(
      `The HAR lacks the body of the reply to ${fewOf(lost)}, or the request failed. Export it with its content.`,
    );
  if (!routes.length) {
    const others = fewOf(routesInHar(har).routes);
    throw invalid(
      wanted && others
        ? `The HAR has no reply to ${endpointOf(wanted)}. It has ${others}. Clear the address to add them all.`
        : unreadable
          ? `${unreadable} of the HAR's entries lack a method, an address or a status, and no other is a reply from a service.`
          : 'The HAR has no reply from a service.',
    );
  }
  const notes = [
    lost.length > 0 && `Left out, as the HAR lacks the body or the request failed: ${fewOf(lost)}.`,
    unreadable > 0 && `${unreadable} of the HAR's entries could not be read.`,
  ];
  return { routes, note: notes.filter(Boolean).join(' ') || undefined };
}

/** Each sample is a reply, and they come in turn. What an agent saved stays the agent's. */
function fromFixture(
  { source, status, byAgent, samples }: z.infer<typeof fixtureSchema>,
  wanted?: Wanted,
): Replies {
  if (!wanted && !/^https?:/i.test(source))
    throw invalid(
      'The fixture does not say which address it came from. Give it as a route with a method and a url.',
    );
  if (!samples.length) throw invalid('The fixture has no samples.');
  const route = routeFor({ method: 'GET', url: source, ...wanted, status: wanted?.status ?? status });
  return {
    routes: samples.map((sample) =>
      withJson({ ...route, by: byAgent ? 'agent' : undefined }, sample ?? null),
    ),
    note: samples.length > 1 ? `The fixture's ${samples.length} samples are replies in turn.` : undefined,
  };
}

/** People leave out what is usual, and quote a status. */
const writtenRoute = z.looseObject({
  method: z.string().default('GET'),
  url: z.string(),
  status: z.coerce.number().int().default(200),
});

/** A list of routes, one route, several in a row, or anything that has a list as `routes`, such as a session. */
function fromList(documents: unknown[]) {
  const listed = z.object({ routes: z.array(z.unknown()) });
  return documents
    .flatMap((each) => listed.safeParse(each).data?.routes ?? each)
    .map((each, at) => {
      const { data, error } = writtenRoute.safeParse(JSON.parse(withNumbersRestored(JSON.stringify(each))));
      if (error) {
        const { path, message } = error.issues[0]!;
        throw invalid(
          `Route ${at + 1} is not of the form { method, url, status, json or text }. ${path[0] === 'url' ? 'A reply needs the address that it is for' : [...path, message].join(': ')}.`,
        );
      }
      const route = assertUsable(givenRoute.parse(data), `Route ${at + 1}`);
      const { method, url, status } = route;
      const unread = Object.keys(data).find((key) => /^(response|reply|data|content|payload)$/.test(key));
      if (unread && (route.json ?? route.text ?? route.base64) === undefined)
        throw invalid(
          `Route ${at + 1} has "${unread}", which is not read. Give its body as "json" or "text".`,
        );
      // Only the body keeps its numbers as they were written.
      return route.json === undefined
        ? route
        : withJson(route, givenRoute.parse({ ...(each as object), method, url, status }).json);
    });
}

/** A service's own JSON may have a `url` too, so it must be the one that is asked for, and come with a body. */
function routesFor(wanted: Wanted, documents: unknown[]) {
  try {
    const routes = fromList(documents).filter(answers(wanted));
    return routes.some(({ json, text, base64 }) => (json ?? text ?? base64) !== undefined)
      ? routes
      : undefined;
  } catch {
    return undefined;
  }
}

/** The status and headers that `curl -i` prints before a body. With redirects it prints several, of which the last counts. */
function withoutHead(text: string) {
  const [heads, status, lines = ''] =
    /^(?:\s*HTTP\/[\d.]+ (\d{3}).*((?:\n[\w-]+:.*)*)(?:\n\n|\n?$))+/.exec(text) ?? [];
  if (!heads) return { body: text };
  const pairs = [...lines.matchAll(/^([\w-]+):(.*)/gm)].map(([, name, value]) => ({
    name: name!,
    value: value!.trim(),
  }));
  return { body: text.slice(heads.length), head: { status: Number(status), headers: headersOf(pairs) } };
}

const EVENTS = /^\s*(:.*\n+)*(data|event|id|retry):/;
/** Also JSON under a comment or a title, which must not pass for plain text. */
const LIKE_JSON = /^\s*([{[]|\/[/*])|^.*\n\s*[{[][^]*[}\]];?\s*$/;

function fromBody(route: Route, body: string, documents?: unknown[]): Replies {
  const typed = (type: string, text: string) => ({
    ...route,
    headers: { 'content-type': type, ...route.headers },
    text,
  });
  if (documents?.length === 1) return { routes: [withJson(route, documents[0])] };
  if (documents?.length) {
    const lines = documents.map((each) => `${withNumbersRestored(JSON.stringify(each))}\n`);
    const note = `The ${lines.length} documents are one reply, streamed as JSON Lines. For replies in turn, add each by itself.`;
    return { routes: [typed('application/x-ndjson', lines.join(''))], note };
  }
  // An event counts only once an empty line has ended it, which copying tends to lose.
  if (EVENTS.test(body)) return { routes: [typed('text/event-stream', `${body.trim()}\n\n`)] };
  if (!body.trim()) return { routes: [route], note: 'The reply has no body.' };
  return { routes: [{ ...route, text: body }], note: 'It is not JSON, so the reply is plain text.' };
}

function repliesIn(text: string, wanted?: Wanted): Replies {
  const { body, head } = withoutHead(text);
  const isJson = !wanted || (LIKE_JSON.test(body) && !EVENTS.test(body));
  const read = (json: string) =>
    isJson && json.trim() ? documentsIn(json, 'This is not JSON or a HAR') : undefined;
  const [har] = z.tuple([harSchema]).safeParse(read(body)).data ?? [];
  if (har) return fromHar(har, wanted);
  const documents = read(withNumbersMarked(body));
  const sole = documents?.length === 1 ? documents[0] : undefined;
  const fixture = fixtureSchema.safeParse(sole).data;
  if (fixture) return fromFixture(fixture, wanted);
  if (!wanted) return { routes: fromList(documents ?? []) };
  const routes = documents && routesFor(wanted, documents);
  return routes ? { routes } : fromBody({ ...routeFor(wanted), ...head }, body, documents);
}

/**
 * The routes in a list of them, a HAR or a fixture. With `wanted` they are those for one request, and the text may also
 * be the reply itself: JSON, JSON Lines, server-sent events, any other text, or what `curl -i` prints.
 */
export function readReplies(pasted: string, wanted?: Wanted): Replies {
  if (pasted.length > LIMITS.sampleChars)
    throw new Failure('LIMIT_EXCEEDED', `The text is over the limit of ${LIMITS.sampleChars} characters.`);
  const replies = repliesIn(withoutFences(pasted.replace(/^\uFEFF/gm, '')), wanted);
  if (!replies.routes.length) throw invalid('There are no routes in it.');
  assertFewRoutes(replies.routes);
  return replies;
}

export function assertFewRoutes({ length }: Route[]) {
  if (length > LIMITS.routes)
    throw new Failure(
      'LIMIT_EXCEEDED',
      `That makes ${plural(length, 'route')}, and the limit is ${LIMITS.routes}. Give fewer.`,
    );
}
