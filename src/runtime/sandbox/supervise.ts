import { sleep } from '../../core/async.ts';
import { LIMITS } from '../../core/limits.ts';
import type { RunRequest, RunResult } from '../runtime.ts';
import type { Frame } from './frame.ts';
import type { Extra } from './job.ts';
import { guestMessage } from './protocol.ts';
import { createRunClock } from './run-clock.ts';
import { createRunRecord } from './run-record.ts';

const PULSE_MS = 500;
export const SILENCE_MS = 3000;
const AFTERMATH_MS = 3000;
const NOTABLE_MS = 1000;

type Ending = Pick<RunResult, 'exitCode' | 'error' | 'crashed'> & { timedOut?: true; needs?: Extra };

interface Supervision extends Pick<RunRequest, 'timeoutMs' | 'signal' | 'live'> {
  view?: MessagePort;
  /** The guest is still starting, and will say when it has done. */
  startsLoading?: boolean;
  /** Gets the messages that are not of the sandbox's own protocol, unparsed. */
  onOther?(data: unknown): void;
}

/** Gives a frame its job and waits until that ends, in whichever way. A live page's time limit is on its silence. */
export async function supervise(
  frame: Frame,
  job: object & { extras?: Extra[] },
  { timeoutMs, signal, live, view, startsLoading, onOther }: Supervision,
) {
  const record = createRunRecord();
  const { promise: ended, resolve: end } = Promise.withResolvers<Ending>();
  let outcome: Ending | undefined;
  const clock = createRunClock(timeoutMs, (whileLoading) => {
    const what = `more than ${LIMITS.loadingMs / 1000} s to load its packages`;
    if (whileLoading && !outcome) record.take({ type: 'gap', gap: { kind: 'tool', what } });
    end({ exitCode: null, timedOut: true });
  });
  if (startsLoading) clock.setLoading(true);
  frame.guest.onmessage = ({ data }) => {
    const message = guestMessage.safeParse(data).data;
    if (!message) return onOther?.(data);
    record.take(message);
    if (message.type === 'needs' && job.extras?.includes(message.extra) === false)
      end({ exitCode: null, needs: message.extra });
    if (message.type === 'exit') end({ exitCode: message.code, error: message.error });
    if (message.type === 'out-of-memory') end({ exitCode: null, crashed: true });
    if (message.type === 'ended' && !outcome) {
      outcome = { exitCode: message.code, error: message.error };
      clock.renew(AFTERMATH_MS);
    }
    if (message.type === 'loading') clock.setLoading(message.isLoading);
    if (message.type === 'alive' && live) {
      clock.renew();
      live.onOutput({ ...record.output });
    }
  };
  frame.guest.postMessage(job, view ? [view] : []);

  let running = true;
  void (async () => {
    while (running && (await frame.isAlive(SILENCE_MS))) await sleep(PULSE_MS);
    end({ exitCode: null, crashed: true });
  })();
  const cancel = () => end({ exitCode: null });
  signal?.addEventListener('abort', cancel);

  const ending = await ended;
  running = false;
  const loadingMs = clock.stop();
  signal?.removeEventListener('abort', cancel);
  frame.close();
  const { transformed, mappings } = record;
  return {
    ...record.result(),
    timedOut: false,
    ...(loadingMs >= NOTABLE_MS && { loadingMs }),
    ...(outcome ?? ending),
    runtime: 'sandbox' as const,
    transformed,
    mappings,
  };
}
