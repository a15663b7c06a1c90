import { checkBoolean, checkNumber, checkObject, checkSignal } from '../checks.ts';
import { AbortError, illegalConstructor, invalidThis } from '../errors.ts';
import { timers } from '../timers.ts';
import { onAbort } from '../web/event-targets.ts';

interface Options {
  signal?: AbortSignal;
  ref?: boolean;
}

/** Starts a task that the options may cancel. The result cancels it too. */
function begin(
  start: () => { close(): void; unref(): void },
  options: Options,
  aborted: (error: Error) => void,
) {
  checkObject('options', options);
  const { signal, ref = true } = options;
  checkSignal('options.signal', signal);
  checkBoolean('options.ref', ref);
  if (signal?.aborted) throw new AbortError(signal);
  const task = start();
  if (!ref) task.unref();
  const stopListening = signal && onAbort(signal, () => (task.close(), aborted(new AbortError(signal))));
  return () => (task.close(), stopListening?.());
}

const setTimeout = (ms = 1, value?: unknown, options: Options = {}) =>
  new Promise((resolve, reject) => {
    checkNumber('delay', ms);
    const end = begin(() => timers.setTimeout(() => (end(), resolve(value)), ms), options, reject);
  });

const setImmediate = (value?: unknown, options: Options = {}) =>
  new Promise((resolve, reject) => {
    const end = begin(() => timers.setImmediate(() => (end(), resolve(value))), options, reject);
  });

/** Ticks that pass while the consumer is busy are all delivered afterwards. */
async function* setInterval(ms = 1, value?: unknown, options: Options = {}) {
  checkNumber('delay', ms);
  let owed = 0;
  let failure: Error | undefined;
  let changed = () => {};
  const end = begin(
    () => timers.setInterval(() => (owed++, changed()), ms),
    options,
    (error) => ((failure = error), changed()),
  );
  try {
    while (owed || !failure) {
      if (!owed) await new Promise<void>((resolve) => (changed = resolve));
      for (; owed; owed--) yield value;
    }
    throw failure;
  } finally {
    end();
  }
}

class Scheduler {
  constructor() {
    throw illegalConstructor();
  }
  yield() {
    if (this !== scheduler) throw invalidThis('Scheduler');
    return setImmediate();
  }
  wait(ms: number, options?: Options) {
    if (this !== scheduler) throw invalidThis('Scheduler');
    return setTimeout(ms, undefined, options);
  }
}
const scheduler = Object.create(Scheduler.prototype) as Scheduler;

export default { setTimeout, setImmediate, setInterval, scheduler };
