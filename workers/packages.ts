import { readBlobInWorker } from '../src/packages/archive.ts';
import { createPackages } from '../src/packages/service.ts';
import { createBrowserStore } from '../src/packages/store.ts';
import { serve } from './serve.ts';

// A worker's name is the one thing that it knows before its first message.
const registry = JSON.parse(self.name) as { url: string; relayed: boolean; legacyPeerDeps?: boolean };

void serve(
  createPackages({
    ...registry,
    fetch: fetch.bind(self),
    store: createBrowserStore(),
    readBlob: readBlobInWorker,
    now: Date.now,
  }),
);
