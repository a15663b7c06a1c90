import libraryUrl from 'virtual:standard-library';
import { announceReady } from '../src/core/life-lock.ts';
import { expose } from '../src/core/rpc.ts';
import { readBlobInWorker } from '../src/packages/archive.ts';
import { createCompiler } from '../src/verify/compiler.ts';

const library = await (await fetch(libraryUrl)).json();
expose(createCompiler(library, readBlobInWorker));
announceReady((lock) => postMessage({ lock }));
