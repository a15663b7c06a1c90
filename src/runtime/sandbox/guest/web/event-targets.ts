type Listener = EventListenerOrEventListenerObject;
type Options = boolean | AddEventListenerOptions;

interface Entry {
  type: string;
  listener: Listener;
  capture: boolean;
  /** Aborted when the listener is no longer there. */
  gone?: AbortSignal;
}

const { addEventListener, removeEventListener } = EventTarget.prototype;
const entries = new WeakMap<EventTarget, Entry[]>();
const entriesOf = (target: EventTarget) => (entries.get(target) ?? []).filter(({ gone }) => !gone?.aborted);

function forget(target: EventTarget, { type, listener, capture }: Entry) {
  const isOther = (entry: Entry) =>
    entry.listener !== listener || entry.type !== type || entry.capture !== capture;
  const others = entriesOf(target).filter(isOther);
  entries.set(target, others);
  return others;
}

const entryFor = (type: string, listener: Listener, options?: Options): Entry => ({
  type: String(type),
  listener,
  capture: Boolean(typeof options === 'object' ? options?.capture : options),
});

/** Node can list an event target's listeners. A browser cannot, so we keep our own list. */
export function trackListeners() {
  Object.assign(EventTarget.prototype, {
    addEventListener(this: EventTarget, ...args: [string, Listener, Options?]) {
      addEventListener.apply(this, args);
      if (!this || !args[1]) return;
      const { once, signal } = Object(args[2]) as AddEventListenerOptions;
      const entry = { ...entryFor(...args), gone: signal };
      forget(this, entry).push(entry);
      if (once) addEventListener.call(this, entry.type, () => forget(this, entry), { once });
    },
    removeEventListener(this: EventTarget, ...args: [string, Listener, Options?]) {
      removeEventListener.apply(this, args);
      if (this) forget(this, entryFor(...args));
    },
  });
}

export const listenersOn = (target: EventTarget, type: string) =>
  entriesOf(target).flatMap((entry) => (entry.type === type ? [entry.listener] : []));

/** The result stops the listening. */
export function onAbort(signal: AbortSignal, listener: (event: Event) => void) {
  signal.addEventListener('abort', listener, { once: true });
  return () => signal.removeEventListener('abort', listener);
}
