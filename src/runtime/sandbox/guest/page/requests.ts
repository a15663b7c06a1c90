import type { GlobalWindow } from 'happy-dom';
import { hide } from '../plumbing.ts';

/** A page's requests go the way of Node's, once their addresses are whole and their bodies are the worker's own. */
export function adaptRequests(window: GlobalWindow) {
  const { fetch, Request, FormData, Blob } = globalThis;
  const whole = (input: RequestInfo | URL) =>
    typeof input === 'string' && URL.canParse(input, window.location.href)
      ? new URL(input, window.location.href)
      : input;

  function withOwnBody(init?: RequestInit) {
    if (!((init?.body as unknown) instanceof window.FormData)) return init;
    const body = new FormData();
    for (const [name, value] of init!.body as FormData)
      body.append(name, value instanceof Blob ? value : String(value));
    return { ...init, body };
  }

  hide(globalThis, 'fetch', (input: RequestInfo | URL, init?: RequestInit) =>
    fetch(whole(input), withOwnBody(init)),
  );
  hide(
    globalThis,
    'Request',
    new Proxy(Request, {
      construct: (target, [input, init]: [RequestInfo, RequestInit?], derived) =>
        Reflect.construct(target, [whole(input), withOwnBody(init)], derived) as Request,
    }),
  );
}
