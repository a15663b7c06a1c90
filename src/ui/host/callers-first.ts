import { sleep, within } from '../../core/async.ts';

/** A program makes its first call, and each next one, sooner than this. */
const PAUSE_MS = 250;
const LONGEST_WAIT_MS = 5000;

/**
 * A program that opens the page only to call its tools should not wait behind the playground's own start: its example's
 * packages, the editor and the copy for offline use. Those wait for `rested`, the first pause in such calls.
 */
export function putCallersFirst() {
  let [underWay, ended] = [0, 0];
  async function pause() {
    let before;
    do {
      before = ended;
      await sleep(PAUSE_MS);
    } while (underWay || ended !== before);
  }
  return {
    rested: within(LONGEST_WAIT_MS, pause()),
    counting<T>(call: Promise<T>) {
      underWay++;
      return call.finally(() => (underWay--, ended++));
    },
  };
}

export type CallersFirst = ReturnType<typeof putCallersFirst>;
