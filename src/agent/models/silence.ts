import { abortable } from '../../core/async.ts';
import { ModelError } from './errors.ts';

export interface Patience {
  /** For the first byte of the reply. */
  firstMs: number;
  /** Between any two parts of it. */
  laterMs: number;
}

const KEEP_ALIVE = /^(?:(?::.*|event: ping|data: {"type": ?"ping"})?\r?\n)+$/;
const KEEP_ALIVE_FACTOR = 3;

/** A `fetch` that gives up on a server that says nothing. */
export const givingUp =
  (transport: typeof fetch, { firstMs, laterMs }: Patience): typeof fetch =>
  async (url, init) => {
    const silence = new AbortController();
    const signal = AbortSignal.any([silence.signal, init?.signal ?? []].flat());

    async function within<T>(ms: number, what: string, waiting: Promise<T>) {
      const timeout = setTimeout(() => silence.abort(), ms);
      try {
        return await abortable(waiting, signal);
      } catch (error) {
        if (!silence.signal.aborted) throw error;
        throw new ModelError(
          'silent',
          `The model's server ${what} for ${ms / 1000} s or more. Resume to ask again, or allow it a longer silence.`,
        );
      } finally {
        clearTimeout(timeout);
      }
    }

    // Servers send their headers at once, so the wait for the first byte goes on after them.
    const begun = transport(url, { ...init, signal }).then(async (response) => {
      const reader = response.body?.getReader();
      return { response, reader, first: await reader?.read() };
    });
    const { response, reader, first } = await within(firstMs, 'did not begin its reply', begun);
    if (!reader || !first) return response;
    const pass = (stream: ReadableStreamDefaultController, { done, value }: typeof first) =>
      done ? stream.close() : stream.enqueue(value);
    let stalled: ReturnType<typeof setTimeout> | undefined;
    /** Keep-alives show that a server is there, and not that its model works. They buy only so much time. */
    function note({ value }: NonNullable<typeof first>) {
      if (value && KEEP_ALIVE.test(new TextDecoder().decode(value)))
        stalled ??= setTimeout(() => silence.abort(), laterMs * KEEP_ALIVE_FACTOR);
      else stalled = void clearTimeout(stalled);
    }
    const body = new ReadableStream({
      start: (stream) => (note(first), pass(stream, first)),
      async pull(stream) {
        const next = await within(
          laterMs,
          stalled ? 'sent nothing but keep-alives' : 'began its reply, and then sent nothing',
          reader.read(),
        ).catch((error: unknown) => {
          clearTimeout(stalled);
          throw error;
        });
        note(next);
        pass(stream, next);
      },
      cancel: (reason) => reader.cancel(reason),
    });
    return new Response(body, response);
  };
