const environment = new Map<unknown, unknown>();

/** The main thread's view. `Worker` itself is absent. */
export default {
  ...{ MessageChannel, MessagePort, BroadcastChannel },
  ...{
    isMainThread: true,
    isInternalThread: false,
    threadId: 0,
    threadName: '',
    parentPort: null,
    workerData: null,
  },
  resourceLimits: {},
  SHARE_ENV: Symbol.for('nodejs.worker_threads.SHARE_ENV'),
  getEnvironmentData: (key: unknown) => environment.get(key),
  setEnvironmentData: (key: unknown, value: unknown) => void environment.set(key, value),
  markAsUncloneable() {},
  markAsUntransferable() {},
};
