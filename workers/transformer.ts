import { readBlobInWorker } from '../src/packages/archive.ts';
import { createTransformer } from '../src/runtime/sandbox/transforms/transformer.ts';
import { serve } from './serve.ts';

void serve(createTransformer(readBlobInWorker));
