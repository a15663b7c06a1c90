// The worker's only source. It starts Python while the frame is still a spare, and then does one job.
import { messageOf } from '../../../core/failure.ts';
import { host } from '../../../runtime/sandbox/guest/host.ts';
import type { GuestCode } from '../../../runtime/sandbox/job.ts';
import type { Job, Start } from '../job.ts';
import { compile } from './compile.ts';
import { startPython, type Python } from './engine.ts';
import { tell } from './link.ts';
import { run } from './run.ts';

function snapshot({ pyodide }: Python) {
  pyodide.runPython('__import__("_touchstone.prepare").prepare.prepare()');
  tell({ type: 'snapshot', bytes: pyodide.makeMemorySnapshot() as Uint8Array<ArrayBuffer> });
}

async function serve(starting: Promise<Python>, job: Job) {
  try {
    const python = await starting;
    if (job.type === 'run') return run(python, job);
    tell({ type: 'started' });
    if (job.type === 'compile') compile(python, job);
    else snapshot(python);
    host.send({ type: 'exit', code: 0 });
  } catch (error) {
    tell({ type: 'broken', reason: messageOf(error) });
    host.send({ type: 'write', stream: 'stderr', text: messageOf(error) });
    host.send({ type: 'exit', code: 1 });
  }
}

onmessage = ({ data: { chunks }, ports: [port] }: MessageEvent<GuestCode>) => {
  onmessage = null;
  host.send = port!.postMessage.bind(port);
  port!.onmessage = ({ data: start }: MessageEvent<Start>) => {
    const starting = startPython(start, chunks);
    // The failure is told once there is a job.
    starting.catch(() => {});
    port!.onmessage = ({ data: job }: MessageEvent<Job>) => {
      port!.onmessage = null;
      void serve(starting, job);
    };
  };
};
