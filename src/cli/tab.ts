import type { WebSocket } from 'ws';
import { within } from '../core/async.ts';
import { replyMessage, type Request, type State } from '../remote/protocol.ts';
import { launchBrowser } from './browser.ts';
import { Problem } from './problem.ts';

const CONNECT_MS = 50_000;

export class TabGone extends Error {
  override message = 'The browser stopped.';
}

/** Where a tab comes from: a headless browser of ours, or the user's own. */
function show(address: string, visible: boolean) {
  if (!visible) return launchBrowser(address);
  console.error(`Open ${address} to watch the agent work. The address can be used once.`);
  // BROWSER=none is the usual way to ask a tool to only print its address.
  if (process.env.BROWSER !== 'none')
    import('open').then(({ default: open }) => open(address)).catch(() => {});
  return { gone: new Promise<string>(() => {}), close: async () => {} };
}

/** One tab, from when it has connected until it is closed or dies. */
export async function openTab(
  address: string,
  connected: Promise<WebSocket>,
  visible: boolean,
  onState: (state: State) => void,
) {
  const browser = show(address, visible);
  const socket = await within(CONNECT_MS, Promise.race([connected, browser.gone]));
  if (typeof socket !== 'object') {
    await browser.close();
    throw new Problem(
      socket ??
        `No tab connected in ${CONNECT_MS / 1000} s. ${visible ? 'Try again, and open the address that is printed in the log.' : 'Set CHROMIUM to a recent browser.'}`,
    );
  }

  const waiting = new Map<number, { resolve(value: unknown): void; reject(error: Error): void }>();
  let lastId = 0;
  socket.on('error', () => {});
  socket.on('message', (data) => {
    const { id, value, state } = replyMessage.parse(JSON.parse(String(data)));
    if (state) onState(state);
    waiting.get(id)?.resolve(value);
    waiting.delete(id);
  });
  const closed = new Promise((resolve) => socket.once('close', resolve)).then(() => {
    for (const { reject } of waiting.values()) reject(new TabGone());
    return browser.close();
  });
  const isOpen = () => socket.readyState === socket.OPEN;

  const send = (request: Request, signal?: AbortSignal): Promise<unknown> => {
    const id = ++lastId;
    const cancel = () => void send({ method: 'cancel', target: id }).catch(() => {});
    return new Promise<unknown>((resolve, reject) => {
      if (!isOpen()) throw new TabGone();
      socket.send(JSON.stringify({ id, request }));
      waiting.set(id, { resolve, reject });
      if (signal?.aborted) cancel();
      signal?.addEventListener('abort', cancel);
    }).finally(() => signal?.removeEventListener('abort', cancel));
  };

  return { send, isOpen, close: () => (socket.terminate(), closed) };
}

export type Tab = Awaited<ReturnType<typeof openTab>>;
