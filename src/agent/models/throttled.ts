/** `ask` has `work` done at once, or once `ms` have passed since it was last done. `flush` ends that wait. */
export function throttled(ms: number, work: () => void) {
  let pause: ReturnType<typeof setTimeout> | undefined;
  let isAsked = false;

  function endPause() {
    pause = undefined;
    if (isAsked) ask();
  }

  function ask() {
    isAsked = pause !== undefined;
    if (isAsked) return;
    pause = setTimeout(endPause, ms);
    work();
  }

  function flush() {
    clearTimeout(pause);
    pause = undefined;
    if (isAsked) work();
    isAsked = false;
  }

  return { ask, flush };
}
