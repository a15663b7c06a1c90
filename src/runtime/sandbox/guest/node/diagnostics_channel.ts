import { noteGap } from '../gaps.ts';
import type { AnyFunction } from '../plumbing.ts';

type Name = string | symbol;
const channels = new Map<Name, Channel>();

class Channel {
  readonly #subscribers = new Set<AnyFunction>();

  constructor(readonly name: Name) {}

  get hasSubscribers() {
    return this.#subscribers.size > 0;
  }
  subscribe(subscriber: AnyFunction) {
    if (/^(http|net|undici)[.:]/.test(String(this.name))) noteGap("diagnostics_channel's built-in channels");
    this.#subscribers.add(subscriber);
  }
  unsubscribe(subscriber: AnyFunction) {
    return this.#subscribers.delete(subscriber);
  }
  publish(message: unknown) {
    for (const subscriber of this.#subscribers) subscriber(message, this.name);
  }
  runStores(message: unknown, work: AnyFunction, self?: unknown, ...args: unknown[]) {
    this.publish(message);
    return work.apply(self, args);
  }
  bindStore() {
    noteGap('diagnostics_channel.bindStore');
  }
}

const channel = (name: Name) => channels.get(name) ?? channels.set(name, new Channel(name)).get(name)!;

/** Packages trace their work whether or not anyone listens, so only listening is a gap. */
function tracingChannel(name: string) {
  const events = ['start', 'end', 'asyncStart', 'asyncEnd', 'error'];
  const trace = (work: AnyFunction, _context: unknown, self: unknown, ...args: unknown[]) =>
    work.apply(self, args);
  return {
    ...Object.fromEntries(events.map((event) => [event, channel(`tracing:${name}:${event}`)])),
    hasSubscribers: false,
    subscribe: () => noteGap('diagnostics_channel.tracingChannel'),
    unsubscribe: () => false,
    traceSync: trace,
    tracePromise: trace,
    traceCallback: (work: AnyFunction, _position: number, ...rest: [unknown, unknown]) =>
      trace(work, ...rest),
  };
}

export default {
  Channel,
  channel,
  tracingChannel,
  hasSubscribers: (name: Name) => channel(name).hasSubscribers,
  subscribe: (name: Name, subscriber: AnyFunction) => channel(name).subscribe(subscriber),
  unsubscribe: (name: Name, subscriber: AnyFunction) => channel(name).unsubscribe(subscriber),
};
