import { readBlobInWorker } from '../src/packages/archive.ts';
import { createPythonChecker } from '../src/python/checker/service.ts';
import { serve } from './serve.ts';

void serve(createPythonChecker({ readBlob: readBlobInWorker }));
