import { announceReady } from '../src/core/life-lock.ts';
import { expose } from '../src/core/rpc.ts';
import { readBlobInWorker } from '../src/packages/archive.ts';
import { createTransformer } from '../src/runtime/sandbox/transforms/transformer.ts';

expose(createTransformer(readBlobInWorker));
announceReady((lock) => postMessage({ lock }));
