import { noteGap, suspectGap } from '../gaps.ts';
import { hide } from '../plumbing.ts';

const FRAME_MS = 16;

/** A dialog has nobody to answer it, so it is printed and accepted. */
const dialog =
  <T>(name: string, answer: (offered?: string) => T) =>
  (message = '', offered?: string) => (console.log(`${name}: ${message}`), answer(offered));

/** What pages commonly use and the DOM library leaves out, or does in a way that never rests. */
export function completePage() {
  const globals = {
    alert: dialog('alert', () => undefined),
    confirm: dialog('confirm', () => true),
    prompt: dialog('prompt', (offered) => offered ?? null),
    requestAnimationFrame: (callback: FrameRequestCallback) =>
      Number(setTimeout(() => callback(performance.now()), FRAME_MS)),
    cancelAnimationFrame: (id: number) => clearTimeout(id),
    requestIdleCallback: (callback: IdleRequestCallback) =>
      Number(setTimeout(() => callback({ didTimeout: false, timeRemaining: () => FRAME_MS }))),
    cancelIdleCallback: (id: number) => clearTimeout(id),
    isSecureContext: true,
  };
  for (const [name, value] of Object.entries(globals)) hide(globalThis, name, value);

  document.prepend(document.implementation.createDocumentType('html', '', ''));
  hide(document, 'compatMode', 'CSS1Compat');
  // Libraries ask for a context to measure text, and manage without. A program that draws does not.
  hide(HTMLCanvasElement.prototype, 'getContext', function (this: HTMLCanvasElement) {
    (this.isConnected ? noteGap : suspectGap)('a canvas to draw on');
    return null;
  });
}
