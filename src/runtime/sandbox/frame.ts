import { within } from '../../core/async.ts';
import { Failure } from '../../core/failure.ts';
import type { GuestCode } from './job.ts';

const START_MS = 15_000;

/** A worker in an opaque-origin frame, good for one run. */
export interface Frame {
  guest: MessagePort;
  /** Whether the frame answers within `ms`. It dies with no event when memory runs out. */
  isAlive(ms: number): Promise<boolean>;
  /** Another such worker in the same frame, which costs less than a new one. The two share nothing that a program can reach. */
  another(): Promise<Frame>;
  /** The frame is removed with its last worker. That stops even a busy loop, and sooner than terminating the worker does. */
  close(): void;
}

const didNotStart = (url: string) =>
  new Failure(
    'RUNTIME_UNAVAILABLE',
    `The sandbox did not start. Check that ${url} is served and may be framed, then try again.`,
  );

/** The document that holds every run's frame, and gives it its content security policy. */
export async function openHolder(parent: HTMLElement, url: string, title: string, hidden = true) {
  const iframe = Object.assign(parent.ownerDocument.createElement('iframe'), { hidden, title, src: url });
  const loaded = new Promise((resolve) => (iframe.onload = resolve));
  parent.append(iframe);
  await within(START_MS, loaded);
  // A host may answer a missing file with some other page, which has no such policy.
  if (iframe.contentDocument?.title === title) return iframe.contentDocument;
  iframe.remove();
  throw didNotStart(url);
}

export function openFrame(document: Document, code: GuestCode): Promise<Frame> {
  const iframe = document.createElement('iframe');
  iframe.title = document.title;
  iframe.sandbox.add('allow-scripts');
  iframe.srcdoc = document.querySelector('template')!.innerHTML;
  const workers = new Set<MessagePort>();

  /** `ask` sends the frame the two ports of a worker that it is to start. */
  async function openWorker(ask: (ports: MessagePort[]) => void): Promise<Frame> {
    const [{ port1: pulse, port2: theirPulse }, guest] = [new MessageChannel(), new MessageChannel()];
    const answer = () => new Promise((resolve) => (pulse.onmessage = resolve));
    function close() {
      workers.delete(pulse);
      if (workers.size) pulse.postMessage('end');
      else iframe.remove();
      pulse.close();
      guest.port1.close();
    }
    workers.add(pulse);
    ask([theirPulse, guest.port2]);
    if (!(await within(START_MS, answer()))) {
      close();
      throw didNotStart(document.URL);
    }
    return {
      guest: guest.port1,
      async isAlive(ms) {
        pulse.postMessage(null);
        const answered = answer();
        // The second wait covers a page that was itself too busy to hear the answer.
        return Boolean((await within(ms, answered)) ?? (await within(ms / 4, answered)));
      },
      another: () => openWorker((ports) => pulse.postMessage('another', ports)),
      close,
    };
  }

  return openWorker((ports) => {
    iframe.onload = () => iframe.contentWindow?.postMessage(code, '*', ports);
    document.body.append(iframe);
  });
}
