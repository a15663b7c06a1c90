import { Tokenizer } from '@huggingface/tokenizers';
import { env, InferenceSession, Tensor } from 'onnxruntime-web/wasm';
import { MODEL_FILES, type ReadModelFile } from './model-files.ts';
import { DIMENSIONS, normalised } from './vectors.ts';

const MOST_TOKENS = 128;

/** Gives a text's vector, of length 1. */
export type Embed = (text: string) => Promise<Float32Array>;

/** Loads the embedding model. `readEngine` gives the WebAssembly of ONNX Runtime. */
export async function loadEncoder(
  read: ReadModelFile,
  readEngine: () => Promise<ArrayBuffer | Uint8Array>,
): Promise<Embed> {
  const [weights, vocabulary] = await Promise.all([read(MODEL_FILES.weights), read(MODEL_FILES.tokenizer)]);
  // Only now, so that nobody downloads the engine for a model that cannot be had.
  env.wasm.wasmBinary = await readEngine();
  // More threads would need an isolated page, which an embed may not be.
  env.wasm.numThreads = 1;
  const session = await InferenceSession.create(weights);
  const tokenizer = new Tokenizer(JSON.parse(new TextDecoder().decode(vocabulary)), {});

  // One text at a time: the model scales its numbers by the batch, so a text's vector would depend on its neighbours.
  return async (text) => {
    const ids = tokenizer.encode(text).ids.slice(0, MOST_TOKENS);
    const row = (values: number[]) =>
      new Tensor('int64', BigInt64Array.from(values, BigInt), [1, ids.length]);
    const { last_hidden_state: states } = await session.run({
      input_ids: row(ids),
      attention_mask: row(ids.map(() => 1)),
      token_type_ids: row(ids.map(() => 0)),
    });
    const sum = new Float32Array(DIMENSIONS);
    (states!.data as Float32Array).forEach((value, at) => (sum[at % DIMENSIONS]! += value));
    return normalised(sum);
  };
}
