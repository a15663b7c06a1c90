import { initSync } from 'cjs-module-lexer';
import { WORKSPACE_FOLDER, type Job } from '../job.ts';
import { transformModule } from '../transforms/transform.ts';
import { followPromises } from './async-context.ts';
import type { Loader } from './boot.ts';
import { mountDisk } from './disk.ts';
import { loop, startLoop, wake } from './event-loop.ts';
import { installGlobals } from './globals.ts';
import { host, need, tracksAwait } from './host.ts';
import { lifetime, uncaught, watchLifetime } from './lifetime.ts';
import { runMain } from './modules/esm.ts';

async function run(job: Job) {
  host.job = job;
  mountDisk(job);
  Object.assign(process.env, job.env);
  process.argv[1] = `${WORKSPACE_FOLDER}/${job.entry}`;
  if (tracksAwait()) followPromises();
  if (job.brotli) await host.builtin<{ load(wasm: ArrayBuffer): Promise<void> }>('brotli').load(job.brotli);

  lifetime.awaitingMain = true;
  loop.uncertain++;
  try {
    const main = job.harness ? host.load<typeof import('./harness.ts')>('harness.js').runInHarness : runMain;
    const pending = main(process.argv[1]);
    startLoop();
    await pending;
  } catch (error) {
    uncaught(error);
  }
  lifetime.awaitingMain = false;
  loop.uncertain--;
  wake();
}

/** Everything that needs no job is done at once, while the frame is still a spare. */
export function start(port: MessagePort, loader: Loader) {
  host.send = port.postMessage.bind(port);
  host.builtin = loader.builtin;
  host.load = loader.load;
  loader.onLack = () => need('node');
  installGlobals();
  watchLifetime();
  // Every run parses a module, and most read a CommonJS one. Both parsers are slow the first time.
  transformModule('import a from "a"; export const b = await a.c({ d: [1] }, () => {});', false);
  initSync();
  port.onmessage = ({ data, ports: [view] }: MessageEvent<Job>) => {
    port.onmessage = null;
    host.view = view;
    loader.add(data.chunks);
    void run(data);
  };
}
