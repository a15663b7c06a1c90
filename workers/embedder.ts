import engineUrl from 'onnxruntime-web/ort-wasm-simd-threaded.wasm?url';
import { createBrowserStore } from '../src/packages/store.ts';
import { createEmbedder } from '../src/symbols/search/embedder.ts';
import { loadEncoder } from '../src/symbols/search/encoder.ts';
import { modelFilesAt } from '../src/symbols/search/model-files.ts';
import { serve } from './serve.ts';

const store = createBrowserStore();
// The worker's name is the address of the model's files.
const files = modelFilesAt(self.name, store, fetch.bind(self));
const readEngine = async () => (await fetch(engineUrl)).arrayBuffer();

void serve(createEmbedder(() => loadEncoder(files, readEngine), store));
