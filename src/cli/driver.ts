import pLimit from 'p-limit';
import { within } from '../core/async.ts';
import { Failure, messageOf } from '../core/failure.ts';
import type { AgentAnswer } from '../remote/agent-tools.ts';
import type { Request, RequestOf, State } from '../remote/protocol.ts';
import { failed } from '../tools/observation.ts';
import { createPageCache } from './page-cache.ts';
import { acceptPairing } from './pairing.ts';
import { APP_FOLDER, serve } from './serve.ts';
import { openTab, TabGone, type Tab } from './tab.ts';

/** The longest that a command waits, after its answer, for caches that make the next one faster. */
const FLUSH_MS = 8000;

export type DriverOptions = Pick<RequestOf<'open'>, 'project'> & { visible?: boolean };

/**
 * A tab that works for Node. A headless one only runs code, and a visible one has a workspace for the user to watch.
 * If it dies, the next call gets another with the same files and packages.
 */
export async function createDriver({ visible = false, ...opening }: DriverOptions = {}) {
  const cache = createPageCache();
  const app = visible
    ? await (await import('./serve-app.ts')).serveApp(0)
    : await serve({ folder: APP_FOLDER, port: 0, middleware: cache.middleware });
  const invite = acceptPairing(app.server);
  const inTurn = pLimit(1);
  let tab: Tab | undefined;
  let state: State | undefined;
  let disposed = false;

  const connect = () =>
    inTurn(async () => {
      if (disposed) throw new Failure('DISPOSED', 'This workspace was disposed. Create another.');
      if (tab?.isOpen()) return tab;
      await tab?.close();
      const { fragment, connected } = invite();
      tab = await openTab(
        `${app.url}/${visible ? '' : 'headless.html'}${fragment}`,
        connected,
        visible,
        (next) => (state = next),
      );
      if (!visible) {
        tab.send({ method: 'cache', address: cache.address }).catch(() => {});
        return tab;
      }
      const refusal = (await tab.send({ method: 'open', ...opening, state })) as AgentAnswer | undefined;
      if (!refusal || refusal.observation.ok) return tab;
      await tab.close();
      throw new Failure(refusal.observation.code, refusal.observation.message);
    });

  /** A call has no effect outside its tab, so one that died with it is made once more. */
  async function send(request: Request, signal?: AbortSignal) {
    const attempt = async () => (await connect()).send(request, signal);
    return attempt().catch((error: unknown) =>
      error instanceof TabGone && !signal?.aborted ? attempt() : Promise.reject(error),
    );
  }

  /** Never rejects. */
  async function call(tool: string, input: unknown, signal?: AbortSignal): Promise<AgentAnswer> {
    try {
      return (await send({ method: 'call', tool: String(tool), input }, signal)) as AgentAnswer;
    } catch (error) {
      const why =
        error instanceof TabGone
          ? 'The browser stopped during this call, twice. Try other code, or again.'
          : messageOf(error);
      return {
        observation: failed(error instanceof Failure ? error : new Failure('RUNTIME_UNAVAILABLE', why)),
      };
    }
  }

  async function dispose() {
    disposed = true;
    app.close();
    await tab?.close();
    // A browser may still be starting.
    if (!visible) await inTurn(() => tab?.close());
  }

  async function flush() {
    if (tab) await within(FLUSH_MS, tab.send({ method: 'flush' })).catch(() => {});
  }

  return { connect, flush, send, call, share: app.share, dispose };
}

export type Driver = Awaited<ReturnType<typeof createDriver>>;
