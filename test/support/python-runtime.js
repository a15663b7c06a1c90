import { MessageChannel, Worker } from 'node:worker_threads';
import { pyodideAssets } from '../../build/pyodide.ts';
import { lazily } from '../../src/core/async.ts';
import { createDiskStore } from '../../src/disk/store.ts';
import { ENGINE_FILES } from '../../src/python/runtime/job.ts';
import { createPythonRuntime } from '../../src/python/runtime/runtime.ts';

/** Node cannot send a Blob that is backed by a file to another thread. */
async function withBytes(value) {
  if (value?.arrayBuffer)
    return { blobBytes: value.bytesAtHand ?? new Uint8Array(await value.arrayBuffer()) };
  if (Array.isArray(value)) return Promise.all(value.map(withBytes));
  if (value?.constructor !== Object) return value;
  const entries = Object.entries(value).map(async ([key, each]) => [key, await withBytes(each)]);
  return Object.fromEntries(await Promise.all(entries));
}

/** A thread in place of the sandbox's frame. A spare one keeps no process alive. */
async function openFrame(code) {
  const { port1: port, port2 } = new MessageChannel();
  const worker = new Worker(new URL('python-worker.js', import.meta.url), {
    workerData: { code, port: port2 },
    transferList: [port2],
    execArgv: [],
  });
  let isAlive = true;
  let sent = Promise.resolve();
  const guest = {
    postMessage: (message) => void (sent = sent.then(async () => port.postMessage(await withBytes(message)))),
  };
  worker.on('error', console.error).on('exit', () => (isAlive = false));
  port.on('message', (data) => guest.onmessage?.({ data }));
  worker.unref();
  port.unref();
  return { guest, isAlive: async () => isAlive, close: () => void worker.terminate() };
}

async function load() {
  const assets = await pyodideAssets();
  const engine = Object.fromEntries(ENGINE_FILES.map((name) => [name, new Blob([assets[name]])]));
  return { guest: assets.guest, engine };
}

let runtime;

/** The product's `PythonRuntime` on real Pyodide, without a browser. Its snapshot and bytecode are kept in .cache/. */
export const pythonRuntime = () =>
  (runtime ??= createPythonRuntime({
    openFrame,
    load: lazily(load),
    store: createDiskStore('.cache/python'),
  }));

/** Runs `code` as main.py, or as the `entry` that the rest of the request names. */
export const runPython = (code, { entry = 'main.py', files, ...request } = {}) =>
  pythonRuntime().run({
    distributions: [],
    timeoutMs: 10_000,
    entry,
    files: { ...files, [entry]: code },
    ...request,
  });
