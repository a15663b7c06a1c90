import { Wllama } from '@wllama/wllama';
import wasmUrl from '@wllama/wllama/esm/wasm/wllama.wasm?url';
import { messageOf } from '../../core/failure.ts';
import type { ModelToLoad } from '../../workspace/services.ts';

const SILENT = { debug() {}, log() {}, warn() {}, error() {} };

/** A model takes a GB or more, so only one is kept. */
let loaded: (Pick<ModelToLoad, 'source' | 'contextTokens'> & { engine: Wllama }) | undefined;

async function engineFor({ source, contextTokens, onProgress, signal }: ModelToLoad) {
  if (loaded?.source === source && loaded.contextTokens === contextTokens) return loaded.engine;
  await loaded?.engine.exit();
  loaded = undefined;
  const engine = new Wllama({ default: wasmUrl }, { logger: SILENT, allowOffline: true });
  // Its fallback for older browsers would come from a CDN.
  engine.setCompat(null);
  const options = { n_ctx: contextTokens, n_parallel: 1 };
  try {
    if (source instanceof Blob) await engine.loadModel([source], options);
    else
      await engine.loadModelFromUrl(source, {
        ...options,
        signal,
        progressCallback: (at) => onProgress(at.loaded, at.total),
      });
  } catch (error) {
    await engine.exit().catch(() => {});
    throw error;
  }
  loaded = { source, contextTokens, engine };
  return engine;
}

/** llama.cpp in a worker, behind a `fetch` that answers as its server would. Its download is cached by the browser. */
export async function loadModel(model: ModelToLoad): Promise<typeof fetch> {
  const engine = await engineFor(model);
  return async (_address, init) => {
    const events = new ReadableStream<string>({
      async start(stream) {
        const onData = (chunk: object) => stream.enqueue(`data: ${JSON.stringify(chunk)}\n\n`);
        await engine
          .createChatCompletion({ ...JSON.parse(String(init?.body)), abortSignal: init?.signal, onData })
          .catch((error: unknown) => onData({ error: { message: messageOf(error), code: 400 } }));
        stream.close();
      },
    });
    return new Response(events.pipeThrough(new TextEncoderStream()));
  };
}
