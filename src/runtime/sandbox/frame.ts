import { within } from '../../core/async.ts';
import { Failure } from '../../core/failure.ts';
import type { GuestCode } from './job.ts';

const START_MS = 15_000;

/** An opaque-origin frame with one worker in it, good for one run. */
export interface Frame {
  guest: MessagePort;
  /** Whether the frame answers within `ms`. It dies with no event when memory runs out. */
  isAlive(ms: number): Promise<boolean>;
  /** Removing the frame stops even a busy loop, and sooner than terminating its worker. */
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

export async function openFrame(document: Document, code: GuestCode): Promise<Frame> {
  const iframe = document.createElement('iframe');
  iframe.title = document.title;
  iframe.sandbox.add('allow-scripts');
  iframe.srcdoc = document.querySelector('template')!.innerHTML;
  const [pulse, guest] = [new MessageChannel(), new MessageChannel()];
  iframe.onload = () => iframe.contentWindow?.postMessage(code, '*', [pulse.port2, guest.port2]);
  document.body.append(iframe);

  const answer = () => new Promise((resolve) => (pulse.port1.onmessage = resolve));
  function close() {
    iframe.remove();
    pulse.port1.close();
    guest.port1.close();
  }
  if (!(await within(START_MS, answer()))) {
    close();
    throw didNotStart(document.URL);
  }
  return {
    guest: guest.port1,
    async isAlive(ms) {
      pulse.port1.postMessage(null);
      const answered = answer();
      // The second wait covers a page that was itself too busy to hear the answer.
      return Boolean((await within(ms, answered)) ?? (await within(ms / 4, answered)));
    },
    close,
  };
}
