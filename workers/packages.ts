import { announceReady } from '../src/core/life-lock.ts';
import { expose } from '../src/core/rpc.ts';
import { readBlobInWorker } from '../src/packages/archive.ts';
import { createPackages } from '../src/packages/service.ts';
import { createBrowserStore } from '../src/packages/store.ts';

// A worker's name is the one thing that it knows before its first message.
const registry = JSON.parse(self.name) as { url: string; relayed: boolean };

expose(
  createPackages({
    ...registry,
    fetch: fetch.bind(self),
    store: createBrowserStore(),
    readBlob: readBlobInWorker,
    now: Date.now,
  }),
);
announceReady((lock) => postMessage({ lock }));
