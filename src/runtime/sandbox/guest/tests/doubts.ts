import { suspectGap } from '../gaps.ts';
import { host } from '../host.ts';
import { native } from '../native.ts';
import { bundledPage } from './dom.ts';

const BEAT_MS = 50;
/** With less of its time spent at work, a test was waiting for something that never came. */
const BUSY_SHARE = 0.25;
const RAN_OUT_OF_TIME = /^(Test|Hook) timed out in|Exceeded timeout of/;
/** Where jsdom and happy-dom are known to answer differently. */
const DIFFERS_BY_DOM = /\b(toHaveStyle|toBeVisible|toBe(In)?[vV]alid)\b|rgba?\(/;
const HAS_SCRIPT = 'script, [onclick], [onsubmit], [onchange], [oninput], [onload]';

function doubtPage({ name, message, stack }: Error) {
  const { dom } = host.job.harness!.tests!;
  if (!dom) return;
  if (globalThis.document?.querySelector?.(HAS_SCRIPT)) suspectGap("the scripts inside a test's HTML");
  if (dom !== 'bundled') return;
  if (DIFFERS_BY_DOM.test(message))
    suspectGap("the project's own DOM, jsdom or happy-dom, which is not installed");
  // Vitest keeps only a copy of an error.
  const Kind = name === 'TypeError' ? TypeError : name === 'ReferenceError' ? ReferenceError : Error;
  bundledPage().noteLackBehind(Object.assign(new Kind(message), { stack }));
}

/** Names the gap behind a failure that may be the sandbox's doing. */
export function watchFailures() {
  let started = 0;
  let beats = 0;
  (function beat() {
    beats++;
    native.setTimeout(beat, BEAT_MS);
  })();
  return {
    startTest: () => void ([started, beats] = [native.now(), 0]),
    weigh(thrown: unknown) {
      const error = Object(thrown) as Error;
      // The sandbox is slower than Node, so running out of time proves something only of a test that was idle.
      const wasBusy = beats * BEAT_MS < (native.now() - started) * (1 - BUSY_SHARE);
      if (wasBusy && RAN_OUT_OF_TIME.test(error.message))
        suspectGap("Node's speed, for a test that ran out of time");
      doubtPage(error);
    },
  };
}
