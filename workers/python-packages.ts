import namesUrls from 'virtual:python-names';
import { createBrowserStore } from '../src/packages/store.ts';
import type { KnownNames } from '../src/python/packages/known-names.ts';
import { createPythonPackages } from '../src/python/packages/service.ts';
import { serve } from './serve.ts';

// A worker's name is the one thing that it knows before its first message.
const index = JSON.parse(self.name) as { url: string; relayed: boolean };

void serve(
  createPythonPackages({
    ...index,
    fetch: fetch.bind(self),
    store: createBrowserStore(),
    loadKnownNames: async () => (await (await fetch(namesUrls.known)).json()) as KnownNames,
    now: Date.now,
  }),
);
