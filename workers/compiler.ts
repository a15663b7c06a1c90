import libraryUrls from 'virtual:standard-library';
import { readBlobInWorker } from '../src/packages/archive.ts';
import { serve } from './serve.ts';

async function start() {
  // Both are large, so neither waits for the other.
  const [library, { createCompiler }] = await Promise.all([
    fetch(libraryUrls.types).then((response) => response.json()),
    import('../src/verify/compiler.ts'),
  ]);
  const compiler = createCompiler(library, readBlobInWorker);
  // In the task that loaded the script, so that the code which V8 keeps for the next visit has all that a check calls.
  compiler.warmUp();
  return compiler;
}

void serve(start());
