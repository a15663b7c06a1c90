import { z } from 'zod';

/** Who gave a route: the program that called the tool, the user at the page, whoever shared the session, or a model. */
export const ROUTE_AUTHORS = ['caller', 'user', 'author', 'agent'] as const;
export type RouteAuthor = (typeof ROUTE_AUTHORS)[number];

export const AUTHOR_NAMES: Record<RouteAuthor, string> = {
  caller: 'the caller',
  user: 'the user',
  author: "the session's author",
  agent: 'an agent',
};

/** A recorded reply to the requests that have its method, origin and path. Its body is `json`, `text` or `base64`. */
export const route = z.object({
  method: z.string(),
  url: z.string(),
  status: z.int(),
  headers: z.record(z.string(), z.union([z.string(), z.array(z.string())])).optional(),
  json: z.unknown().optional(),
  text: z.string().optional(),
  base64: z.base64().optional(),
  by: z.enum(ROUTE_AUTHORS).optional(),
});
export type Route = z.infer<typeof route>;

const headerValue = z.union([z.array(z.coerce.string()), z.coerce.string()]);
const headerPairs = z.array(z.tuple([z.string(), headerValue])).transform(Object.fromEntries);

/** A route as people and programs write it. Only its method, address and status can make it fail. */
export const givenRoute = z
  .looseObject({ method: z.string(), url: z.string(), status: z.int() })
  .transform(({ method, url, status, headers, json, text, body, base64, by }): Route => {
    // Most mocking libraries call it `body`.
    const written = text ?? body;
    return {
      method: method.trim().toUpperCase(),
      url: url.trim(),
      status,
      headers: z.union([z.record(z.string(), headerValue), headerPairs]).safeParse(headers).data,
      ...(json !== undefined
        ? { json }
        : typeof written === 'string'
          ? { text: written }
          : written !== undefined
            ? { json: written }
            : { base64: z.base64().safeParse(base64).data }),
      // Anyone may disown a reply, and nobody may claim one for somebody else.
      by: by === 'agent' ? by : undefined,
    };
  });

/** An HTTP request that a run made. It comes from the program, so it is parsed like any outside input. */
export const sentRequest = z.object({
  method: z.string().max(40),
  url: z.string().max(2000),
  /** Its start, if it is long. */
  body: z.string().max(4000).optional(),
  /** Of the reply. A request that had no route has none. */
  status: z.int().optional(),
  /** Which of the run's routes gave the reply. */
  route: z.int().min(0).optional(),
});
export type SentRequest = z.infer<typeof sentRequest>;
