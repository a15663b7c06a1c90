/** The worker's own functions, taken before globals.ts hides or replaces them. */
export const native = {
  setTimeout: setTimeout.bind(globalThis),
  clearTimeout: clearTimeout.bind(globalThis),
  queueMicrotask: queueMicrotask.bind(globalThis),
  addEventListener: addEventListener.bind(globalThis),
  now: performance.now.bind(performance),
  then: Promise.prototype.then,
  evaluate: eval,
  crypto,
  FileReaderSync,
  MessageChannel,
};
