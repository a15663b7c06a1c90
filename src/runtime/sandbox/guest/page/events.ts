import { PropertySymbol, type GlobalWindow } from 'happy-dom';
import { withoutGaps } from '../gaps.ts';
import { uncaught } from '../lifetime.ts';
import { hide, type AnyFunction } from '../plumbing.ts';

/** Where the DOM library keeps a handler such as `onclick`: in a map of the target's, or as a plain field. */
function handlersOf(target: object) {
  const kept = Reflect.get(target, PropertySymbol.propertyEventListeners) as Map<string, unknown> | undefined;
  return (
    kept ?? {
      get: (name: string): unknown => Object.getOwnPropertyDescriptor(target, name)?.value,
      set: (name: string, value: unknown) => Reflect.set(target, name, value),
    }
  );
}

/** The DOM library calls such a handler with no `this`, so it is bound for as long as `work` lasts. */
function withHandlerBound<T>(target: object, name: string, work: () => T) {
  const handlers = handlersOf(target);
  const handler = handlers.get(name);
  if (typeof handler !== 'function') return work();
  const bound = (handler as AnyFunction).bind(target);
  handlers.set(name, bound);
  try {
    return work();
  } finally {
    if (handlers.get(name) === bound) handlers.set(name, handler);
  }
}

/** Makes handlers and their errors behave as in a browser: an error is uncaught unless a listener of `error` takes it. */
export function adaptEvents(window: GlobalWindow) {
  // React 18 and older call a component that threw again, inside an event of their own, and then deal with the error.
  let isReactProbing = false;
  const probed = new Set<string>();

  let base: object = window.Node.prototype;
  while (Object.getPrototypeOf(base) !== Object.prototype) base = Object.getPrototypeOf(base) as object;
  const { dispatchEvent } = base as EventTarget;
  hide(base, 'dispatchEvent', function (this: EventTarget, event: Event) {
    const before = isReactProbing;
    isReactProbing = String(event?.type).startsWith('react-');
    try {
      return withHandlerBound(this, `on${event?.type}`, () => dispatchEvent.call(this, event));
    } finally {
      isReactProbing = before;
    }
  });

  function report(error: Error) {
    const event = new window.ErrorEvent('error', { message: error?.message, error, cancelable: true });
    if (!window.dispatchEvent(event)) return;
    if (!isReactProbing) return uncaught(error);
    if (!probed.has(String(error))) withoutGaps(() => console.error(error));
    probed.add(String(error));
  }
  hide(window, PropertySymbol.dispatchError, report);
  hide(globalThis, 'reportError', report);
}
