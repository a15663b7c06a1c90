import { fromBase64, toBase64 } from '../../../core/base64.ts';
import { createExchanges } from '../../../runtime/exchanges/exchanges.ts';
import type { Outgoing } from '../../../runtime/exchanges/listing.ts';
import type { Gap } from '../../../runtime/runtime.ts';
import { noteGap, reportSuspects, suspectGap } from '../../../runtime/sandbox/guest/gaps.ts';
import { host, write } from '../../../runtime/sandbox/guest/host.ts';
import { SETTING_NAME } from '../../../runtime/settings.ts';
import type { RunJob } from '../job.ts';
import type { Python } from './engine.ts';

/** Shared memory can be had this way in a frame that is not isolated. */
const unchanging = new Int32Array(new WebAssembly.Memory({ initial: 1, maximum: 1, shared: true }).buffer);

/** Blocks without using the processor. */
const wait = (ms: number) => void Atomics.wait(unchanging, 0, 0, ms);

/** All that our Python code can ask of the worker. python/host.py is the other end. */
export function createBridge({ pyodide }: Python, job: RunJob, tellUncompiled: () => void) {
  let isMuted = false;
  const exchanges = createExchanges(job, (request) => isMuted || host.send({ type: 'request', request }));

  function writerOf(stream: 'stdout' | 'stderr') {
    const decoder = new TextDecoder('utf-8', { ignoreBOM: true });
    return {
      write(bytes: Uint8Array) {
        if (!isMuted) write(stream, decoder.decode(bytes, { stream: true }));
        return bytes.length;
      },
    };
  }
  pyodide.setStdout(writerOf('stdout'));
  pyodide.setStderr(writerOf('stderr'));
  pyodide.setStdin({ read: () => (suspectGap('standard input'), 0) });

  const calls = {
    send: host.send,
    wait,
    mute: () => void (isMuted = true),
    noteGap: (what: string, kind: Gap['kind']) => isMuted || noteGap(what, kind),
    reportSuspects,
    missSetting: (name: string, isOwn: boolean) =>
      (isOwn || SETTING_NAME.test(name)) && suspectGap(name, 'setting'),
    hasRoutesAtPort: (port: number) =>
      ['http', 'https'].some((scheme) => exchanges.routesAt(`${scheme}://localhost:${port}`).length),
    exchange({ body, ...request }: Omit<Outgoing, 'body'> & { body: string }) {
      if (!URL.canParse(request.url)) return { endpoint: request.method };
      const { reply, endpoint } = exchanges.answer({
        ...request,
        url: new URL(request.url).href,
        body: fromBase64(body),
      });
      return reply ? { ...reply, pieces: reply.pieces.map(toBase64) } : { endpoint };
    },
    /** Never returns: the page removes the frame. */
    exit(code: number) {
      tellUncompiled();
      host.send({ type: 'exit', code });
      wait(Infinity);
    },
  };

  return (name: keyof typeof calls, json: string) =>
    JSON.stringify((calls[name] as (...given: unknown[]) => unknown)(...JSON.parse(json)) ?? null);
}
