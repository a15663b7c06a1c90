import { sleep, within } from '../../core/async.ts';

/** A program makes its next call sooner than this. */
const PAUSE_MS = 200;
const LONGEST_WAIT_MS = 10_000;

/**
 * A program that opens the page only to call its tools should not wait behind the playground's own start: its controls,
 * its example's packages, the editor and the copy for offline use. Those wait for a pause in such calls.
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
    counting<T>(call: Promise<T>) {
      underWay++;
      return call.finally(() => (underWay--, ended++));
    },
    isCalling: () => underWay > 0,
    nextRest: () => within(LONGEST_WAIT_MS, pause()),
  };
}

export type CallersFirst = ReturnType<typeof putCallersFirst>;
