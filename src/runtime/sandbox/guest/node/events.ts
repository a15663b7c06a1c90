import { checkNumber } from '../checks.ts';
import { invalidType } from '../errors.ts';
import { listenersOn } from '../web/event-targets.ts';
import { captureRejectionSymbol, defaults, errorMonitor, EventEmitter } from './events/emitter.ts';
import { addAbortListener, on, once } from './events/waiting.ts';

const targetLimits = new WeakMap<EventTarget, number>();

/** Goes by shape, since a page replaces the global class with its own. */
const isTarget = (source: unknown): source is EventTarget =>
  'dispatchEvent' in Object(source) && !('emit' in Object(source));

/** `source`, which is not an event target, as the emitter that it must then be. */
function emitterWith(method: keyof NodeJS.EventEmitter, source: unknown, name = 'emitter') {
  if (typeof (source as NodeJS.EventEmitter)?.[method] === 'function') return source as NodeJS.EventEmitter;
  throw invalidType(name, 'an instance of EventEmitter or EventTarget', source);
}

const getEventListeners = (source: unknown, name: string) =>
  isTarget(source) ? listenersOn(source, name) : emitterWith('listeners', source).listeners(name);

export default Object.assign(EventEmitter, {
  ...{ EventEmitter, errorMonitor, captureRejectionSymbol, once, on, addAbortListener, getEventListeners },
  usingDomains: false,
  listenerCount: (source: unknown, name: string) =>
    isTarget(source)
      ? listenersOn(source, name).length
      : emitterWith('listenerCount', source).listenerCount(name),
  getMaxListeners: (source: unknown) =>
    isTarget(source)
      ? (targetLimits.get(source) ?? (source instanceof AbortSignal ? 0 : defaults.maxListeners))
      : emitterWith('getMaxListeners', source).getMaxListeners(),
  setMaxListeners(count = defaults.maxListeners, ...sources: unknown[]) {
    checkNumber('setMaxListeners', count, 0);
    if (!sources.length) defaults.maxListeners = count;
    for (const source of sources)
      if (isTarget(source)) targetLimits.set(source, count);
      else emitterWith('setMaxListeners', source, 'eventTargets').setMaxListeners(count);
  },
});
