import libraryUrls from 'virtual:standard-library';
import { readBlobInWorker } from '../src/packages/archive.ts';
import { serve } from './serve.ts';

// Both are large, so neither waits for the other.
const parts = [
  fetch(libraryUrls.types).then((response) => response.json()),
  import('../src/verify/compiler.ts'),
] as const;
void serve(Promise.all(parts).then(([library, { createCompiler }]) => createCompiler(library, readBlobInWorker)));
