import { hold, holdBriefly, keepAlive } from '../event-loop.ts';
import { hide, type AnyFunction } from '../plumbing.ts';
import { timers } from '../timers.ts';
import { rewordErrors } from './errors.ts';
import { trackListeners } from './event-targets.ts';
import { describeWebObjects } from './inspect.ts';
import { adaptUrls } from './urls.ts';

function wrapMethods(target: object, names: string[], wrap: (result: Promise<unknown>) => unknown) {
  for (const name of names) {
    const original = (target as Record<string, AnyFunction | undefined>)[name];
    if (!original) continue;
    const wrapped = {
      [name](...args: unknown[]) {
        return wrap(original.apply(this, args));
      },
    };
    Object.assign(target, wrapped);
  }
}

/** Node stays alive for work that it has handed to another thread. */
function countNativeWork() {
  const subtle = Object.getOwnPropertyNames(SubtleCrypto.prototype).filter((name) => name !== 'constructor');
  wrapMethods(SubtleCrypto.prototype, subtle, hold);
  wrapMethods(WebAssembly, ['compile', 'instantiate', 'compileStreaming', 'instantiateStreaming'], hold);
  wrapMethods(Blob.prototype, ['text', 'arrayBuffer', 'bytes'], hold);
  for (const { prototype } of [Request, Response])
    wrapMethods(prototype, ['text', 'json', 'arrayBuffer', 'bytes', 'blob', 'formData'], holdBriefly);
  wrapMethods(ReadableStreamDefaultReader.prototype, ['read'], holdBriefly);
  wrapMethods(ReadableStream.prototype, ['pipeTo'], holdBriefly);
  wrapMethods(Object.getPrototypeOf(new ReadableStream().values()) as object, ['next'], holdBriefly);
}

/** Node's ports are also event emitters, and a posted message keeps it alive until it has arrived. */
function adaptPorts() {
  const { postMessage } = MessagePort.prototype;
  const listeners = new WeakMap<AnyFunction, AnyFunction>();
  function on(this: MessagePort, type: string, listener: AnyFunction, once = false) {
    listeners.set(listener, (event: MessageEvent) => listener(event.data));
    this.addEventListener(type, listeners.get(listener)!, { once });
    this.start();
    return this;
  }
  Object.assign(MessagePort.prototype, {
    on,
    once(this: MessagePort, type: string, listener: AnyFunction) {
      return on.call(this, type, listener, true);
    },
    off(this: MessagePort, type: string, listener: AnyFunction) {
      this.removeEventListener(type, listeners.get(listener)!);
      return this;
    },
    ref() {},
    unref() {},
  });
  const Native = MessageChannel;
  hide(
    globalThis,
    'MessageChannel',
    class MessageChannel extends Native {
      constructor() {
        super();
        for (const port of [this.port1, this.port2])
          hide(port, 'postMessage', (...args: [unknown]) => {
            postMessage.apply(port, args);
            keepAlive(args, true);
            timers.setTimeout(keepAlive, 5, args, false);
          });
      }
    },
  );
}

/** Where the browser's version of a web API differs from Node's in a way that programs notice. */
export function adaptWebApis() {
  countNativeWork();
  adaptPorts();
  adaptUrls();
  rewordErrors();
  trackListeners();
  describeWebObjects();

  AbortSignal.timeout = (ms) => {
    const controller = new AbortController();
    const reason = () => new DOMException('The operation was aborted due to timeout', 'TimeoutError');
    timers.setTimeout(() => controller.abort(reason()), ms).unref();
    return controller.signal;
  };
  const aborted = () => new DOMException('This operation was aborted', 'AbortError');
  const { abort } = AbortController.prototype;
  AbortController.prototype.abort = function (reason: unknown = aborted()) {
    abort.call(this, reason);
  };
  const abortedSignal = AbortSignal.abort;
  AbortSignal.abort = (reason: unknown = aborted()) => abortedSignal(reason);

  hide(ReadableStream, 'from', (source: AsyncIterable<unknown>) => {
    const iterator = (async function* () {
      yield* source;
    })();
    return new ReadableStream(
      {
        async pull(controller) {
          const { done, value } = await iterator.next();
          if (done) controller.close();
          else controller.enqueue(value);
        },
        cancel: async () => void (await iterator.return()),
      },
      { highWaterMark: 0 },
    );
  });
  // Undici calls this on every response; it records nothing unless someone observes resources.
  hide(performance, 'markResourceTiming', () => {});
}
