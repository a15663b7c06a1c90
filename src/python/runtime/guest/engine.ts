import type { loadPyodide, PyodideAPI } from 'pyodide';
import type { Chunks } from '../../../runtime/sandbox/job.ts';
import type { Start } from '../job.ts';
import { createDisk, type Disk } from './disk.ts';
import { STANDARD_LIBRARY, textFiles, zippedFiles, type Files } from './files.ts';

export interface Python {
  pyodide: PyodideAPI;
  disk: Disk;
  standardLibrary: Files;
}

const MAX_MEMORY_BYTES = 2 ** 31 - 2 ** 16;
const PAGE_BYTES = 2 ** 16;
/** A zip with no files: the record that ends one. */
const EMPTY_ZIP = Uint8Array.of(0x50, 0x4b, 5, 6, ...new Uint8Array(18));

const bytesOf = async (blob: Blob) => new Uint8Array(await blob.arrayBuffer());
const importBlob = (blob: Blob) =>
  import(/* @vite-ignore */ URL.createObjectURL(new Blob([blob], { type: 'text/javascript' })));

/** Python then raises `MemoryError`, well before the browser would end the frame. */
function limitMemory() {
  const { grow } = WebAssembly.Memory.prototype;
  WebAssembly.Memory.prototype.grow = function (pages) {
    if (this.buffer.byteLength + pages * PAGE_BYTES > MAX_MEMORY_BYTES) throw new RangeError('Out of memory');
    return grow.call(this, pages);
  };
}

/** Starts Pyodide from the bytes that the page sent, since the sandbox can load nothing by address. */
export async function startPython({ engine, snapshot }: Start, sources: Chunks): Promise<Python> {
  const [loader, glue, wasm, zip, memory] = await Promise.all([
    importBlob(engine['loader.js']) as Promise<{ loadPyodide: typeof loadPyodide }>,
    importBlob(engine['glue.js']),
    bytesOf(engine['engine.wasm']),
    bytesOf(engine['stdlib.zip']),
    snapshot && bytesOf(snapshot),
  ]);
  limitMemory();
  // Python compiles a zipped module twice and can keep no bytecode for it, so the library is a folder instead.
  self.fetch = async (address) =>
    new Response(String(address).endsWith('.wasm') ? wasm : EMPTY_ZIP, {
      headers: { 'content-type': 'application/wasm' },
    });
  // Pyodide's own modules are in the snapshot, and a program finds them no more than it would on CPython.
  const standardLibrary = zippedFiles(zip, (path) => !memory || !/^_?pyodide\//.test(path));
  let disk!: Disk;
  const pyodide = await loader.loadPyodide({
    indexURL: 'bytes://pyodide/',
    createPyodideModule: glue.default,
    lockFileContents: sources['lock.json'],
    jsglobals: {},
    env: { HOME: '/home/user', PYTHONINSPECT: '', PYTHONPATH: STANDARD_LIBRARY },
    _sysExecutable: '/usr/bin/python3',
    _makeSnapshot: !memory,
    _loadSnapshot: memory,
    async fsInit(system) {
      disk = createDisk(system);
      disk.mount(STANDARD_LIBRARY, standardLibrary);
      if (!memory) disk.mount(`${STANDARD_LIBRARY}/_touchstone`, textFiles(sources));
    },
  });
  return { pyodide, disk, standardLibrary };
}
