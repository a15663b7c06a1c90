// Makes a thread of Node look enough like the sandbox's worker for Python's guest. It isolates nothing.
import { hash, randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { workerData } from 'node:worker_threads';

const { code, port } = workerData;

/** A Blob whose bytes can be read at once. */
class BlobAtHand {
  constructor(parts) {
    this.bytes =
      parts.length === 1 ? (parts[0].bytes ?? parts[0]) : Buffer.concat(parts.map((part) => part.bytes));
    this.size = this.bytes.length;
  }
  slice = (start, end) => new BlobAtHand([this.bytes.subarray(start, end)]);
  copy = () => new Uint8Array(this.bytes).buffer;
  arrayBuffer = async () => this.copy();
}

function withBlobs(value) {
  if (value?.blobBytes) return new BlobAtHand([value.blobBytes]);
  if (Array.isArray(value)) return value.map(withBlobs);
  if (value?.constructor !== Object) return value;
  return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, withBlobs(each)]));
}

const guestPort = { postMessage: (message) => port.postMessage(message) };

/** A file, since Node takes long to read a large `data:` address. */
function addressOf(script) {
  const path = `.cache/python/${hash('sha1', script)}.mjs`;
  if (!existsSync(path)) {
    const partial = `${path}.${randomUUID()}`;
    mkdirSync('.cache/python', { recursive: true });
    writeFileSync(partial, script);
    renameSync(partial, path);
  }
  return pathToFileURL(path).href;
}

// Node loads `Response` on first use, and needs its own globals for that.
void Response;
URL.createObjectURL = ({ bytes }) => addressOf(bytes);
class WorkerGlobalScope {
  static [Symbol.hasInstance] = (value) => value === globalThis;
}
Object.assign(globalThis, {
  self: globalThis,
  onmessage: null,
  location: new URL('bytes://worker/'),
  Blob: BlobAtHand,
  WorkerGlobalScope,
  FileReaderSync: class {
    readAsArrayBuffer = (blob) => blob.copy();
  },
});
// Pyodide tells Node by this.
Object.defineProperty(process, 'browser', { value: true });
Object.defineProperty(process, 'versions', { value: {} });

await import(addressOf(code.boot));
globalThis.onmessage({ data: code, ports: [guestPort] });
port.on('message', (data) => guestPort.onmessage?.({ data: withBlobs(data) }));
