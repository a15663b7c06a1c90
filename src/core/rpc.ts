import { proxy, transferHandlers, type TransferHandler } from 'comlink';
import { Failure } from './failure.ts';

export { expose, wrap } from 'comlink';

/** A service as its callers see it, whether it lives in a worker or beside them. */
export type Service<T> = {
  [K in keyof T]: T[K] extends (...args: infer A) => infer R ? (...args: A) => Promise<Awaited<R>> : never;
};

// Importing this module teaches comlink the three things that a service's signature may hold and a
// message cannot: a Failure with its code, a callback and an AbortSignal.

const thrown = transferHandlers.get('throw') as TransferHandler<{ value: unknown }, object>;
transferHandlers.set('throw', {
  canHandle: thrown.canHandle,
  serialize: (wrapper) =>
    wrapper.value instanceof Failure
      ? [{ code: wrapper.value.code, message: wrapper.value.message, onScreen: wrapper.value.onScreen }, []]
      : thrown.serialize(wrapper),
  deserialize(data) {
    if (!('code' in data)) return thrown.deserialize(data);
    const { code, message, onScreen } = data as Failure;
    throw new Failure(code, message, onScreen);
  },
} satisfies typeof thrown);

const proxied = transferHandlers.get('proxy') as TransferHandler<object, MessagePort>;
transferHandlers.set('callback', {
  canHandle: (value): value is object => typeof value === 'function',
  serialize: (callback) => proxied.serialize(proxy(callback)),
  deserialize: proxied.deserialize,
} satisfies typeof proxied);

transferHandlers.set('signal', {
  canHandle: (value) => value instanceof AbortSignal,
  serialize(signal) {
    const { port1, port2 } = new MessageChannel();
    if (signal.aborted) port1.postMessage(null);
    else signal.addEventListener('abort', () => port1.postMessage(null), { once: true });
    return [port2, [port2]];
  },
  deserialize(port) {
    const controller = new AbortController();
    port.onmessage = () => controller.abort();
    return controller.signal;
  },
} satisfies TransferHandler<AbortSignal, MessagePort>);
