import pLimit from 'p-limit';
import { sleep } from '../core/async.ts';
import { backoffMs, createBreaker } from '../core/breaker.ts';
import { Failure, hasCode, messageOf, throwIfCancelled } from '../core/failure.ts';
import { LIMITS, megabytes } from '../core/limits.ts';
import { readCapped } from '../core/read-capped.ts';

export interface GetterOptions {
  /** An absolute address that ends in a slash. */
  url: string;
  /** The address is our same-origin relay, so a package's files must go through it too. */
  relayed?: boolean;
  fetch: typeof fetch;
  stallMs?: number;
  firstRetryMs?: number;
  now: () => number;
}

const CONCURRENT_REQUESTS = 12;
const ATTEMPTS = 3;
const LONGEST_WAIT_MS = 10_000;
/** A request that follows a silent single try this closely is the same work going on, which has waited enough. */
const SAME_WORK_MS = 250;

/** How long an answer asks us to stay away. The header holds seconds or a date. */
function waitAskedBy({ headers }: Response, now: number) {
  const text = headers.get('retry-after') ?? '';
  return Math.max(0, /^\d+$/.test(text) ? Number(text) * 1000 : Date.parse(text) - now || 0);
}

/**
 * Requests to a registry, with retries and a limit on silence and size. Each gives `undefined` if the registry says
 * that there is no such thing. Messages call it `noun`, and `canary` is a path that any mirror of the public one has.
 */
export function createGetter(options: GetterOptions, noun: string, canary: string) {
  const { url, relayed, fetch, stallMs = 15_000, firstRetryMs = 400, now } = options;
  const breaker = createBreaker(ATTEMPTS, now);
  const isDown = () => breaker.openForMs() > 0;
  const limit = pLimit(CONCURRENT_REQUESTS);
  const waits = new WeakMap<Failure, number>();
  /** The failures in which `fetch` gave no answer and no reason, as it does for a lost connection. */
  const unexplained = new WeakSet<Failure>();
  /** The wait that the registry has asked for holds for every request. */
  let pause: Promise<void> | undefined;
  let answers = 0;
  /** The last request that got no answer while no other did. */
  let silence: { failure: Failure; at: number } | undefined;

  const unreachable = (
    what: string,
    why: string,
    advice = `Check the connection and the ${noun}'s address`,
  ) =>
    new Failure(
      'REGISTRY_UNREACHABLE',
      `Could not get ${what} from the ${noun}: ${why}. ${advice}, then try again.`,
    );

  async function request(address: URL, what: string, init: RequestInit) {
    await pause;
    const answersBefore = answers;
    const stall = new AbortController();
    let timer: ReturnType<typeof setTimeout> | undefined;
    let answered = false;
    const heard = () => {
      clearTimeout(timer);
      timer = setTimeout(() => stall.abort(), stallMs);
    };
    try {
      heard();
      const signal = AbortSignal.any(init.signal ? [init.signal, stall.signal] : [stall.signal]);
      const response = await fetch(address, { ...init, signal });
      answered = true;
      answers++;
      silence = undefined;
      // Unknown scopes have answered 401. So does a token that has expired, but then for every package.
      const isMissing =
        response.status === 404 ||
        (response.status === 401 && (await fetch(new URL(canary, url), { signal })).status !== 401);
      if (isMissing) return undefined;
      if (response.status === 401 || response.status === 403)
        throw new Failure(
          'REGISTRY_REFUSED',
          `The ${noun} refused ${what} (HTTP ${response.status}). Check your access to it.`,
        );
      if (!response.ok || !response.body) {
        const waitMs = waitAskedBy(response, now());
        const asked = waitMs ? ` and asks for a wait of ${Math.ceil(waitMs / 1000)} s` : '';
        const isBusy = waitMs > 0 || response.status === 429;
        const failure = unreachable(
          what,
          `it answered HTTP ${response.status}${asked}`,
          isBusy ? 'Wait' : undefined,
        );
        if (waitMs && waitMs <= LONGEST_WAIT_MS) pause = sleep(waitMs);
        waits.set(failure, waitMs);
        throw failure;
      }
      const tooBig = `Could not get ${what}: it is larger than the limit of ${megabytes(LIMITS.tarballBytes)}.`;
      const bytes = await readCapped(response.body, LIMITS.tarballBytes, tooBig, heard);
      return { bytes, url: response.url || address.href };
    } catch (error) {
      throwIfCancelled(init.signal ?? undefined);
      if (error instanceof Failure) throw error;
      if (stall.signal.aborted) {
        const failure = unreachable(what, `it was silent for ${stallMs / 1000} s`);
        if (answers === answersBefore) silence = { failure, at: now() };
        throw failure;
      }
      if (globalThis.navigator?.onLine === false) throw unreachable(what, 'this browser is offline');
      const failure = unreachable(what, answered ? 'its answer broke off' : messageOf(error));
      if (!answered && error instanceof TypeError) unexplained.add(failure);
      throw failure;
    } finally {
      clearTimeout(timer);
    }
  }

  /** A single try, whose failure does not count against the registry. */
  async function getOnce(address: string, what: string, init: RequestInit = {}) {
    const answer = await limit(request, new URL(address, url), what, init);
    breaker.succeeded();
    return answer;
  }

  /** While the registry is down, what no cache holds gets a single try, whose success closes the breaker. */
  async function get(address: string, what: string, init: RequestInit = {}) {
    const before = silence;
    silence = undefined;
    if (before && now() - before.at < SAME_WORK_MS) throw before.failure;
    const attempts = isDown() ? 1 : ATTEMPTS;
    for (let attempt = 1; ; attempt++) {
      try {
        return await getOnce(address, what, init);
      } catch (error) {
        if (!hasCode(error, 'REGISTRY_UNREACHABLE')) throw error;
        breaker.failed();
        const waitMs = waits.get(error) ?? 0;
        const isSilent = error === (silence as typeof before)?.failure;
        if (isSilent) silence = undefined;
        if (attempt === attempts || waitMs > LONGEST_WAIT_MS || isSilent) throw error;
        await sleep(backoffMs(firstRetryMs, attempt - 1));
      }
    }
  }

  /** The public registry's 404s carry no CORS header, so a browser reports them as a lost connection. */
  async function isHiddenNotFound(error: unknown) {
    if (relayed || !unexplained.has(error as Failure)) return false;
    const answer = await request(new URL(canary, url), canary, { cache: 'no-store' }).catch(() => undefined);
    if (answer) breaker.succeeded();
    return Boolean(answer);
  }

  /** What the registry says about a package. */
  const getDocument = (address: string, what: string, accept: string) =>
    get(address, what, { headers: { accept } }).catch(async (error: unknown) => {
      if (await isHiddenNotFound(error)) return undefined;
      throw error;
    });

  return { get, getOnce, getDocument, unreachable, isDown };
}
