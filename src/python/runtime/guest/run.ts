import { messageOf } from '../../../core/failure.ts';
import { noteGap } from '../../../runtime/sandbox/guest/gaps.ts';
import { host } from '../../../runtime/sandbox/guest/host.ts';
import { WORKSPACE_FOLDER } from '../../../runtime/sandbox/job.ts';
import type { RunJob } from '../job.ts';
import { createBridge } from './bridge.ts';
import type { Python } from './engine.ts';
import { textFiles } from './files.ts';
import { mountLibraries } from './libraries.ts';
import { tell } from './link.ts';

/** Runs the program without a break, so neither the worker's event loop nor stack switching has a part in it. */
export function run(python: Python, job: RunJob) {
  const { files, entry, questions, env, nativeModules } = job;
  const bridge = createBridge(python, job, mountLibraries(python, job.libraries));
  python.disk.mount(WORKSPACE_FOLDER, textFiles(files));
  const main = python.pyodide.pyimport('_touchstone.main').main;
  tell({ type: 'started' });
  try {
    main(bridge, JSON.stringify({ files, entry, questions, env, nativeModules }));
  } catch (error) {
    // Python's own exceptions end in `main`, so this is the interpreter giving up.
    const isTooDeep = /call stack|too much recursion/i.test(messageOf(error));
    const lastLine = messageOf(error).trim().split('\n').at(-1);
    noteGap(isTooDeep ? 'a deeper stack' : `something that stopped the interpreter (${lastLine})`);
    host.send({ type: 'exit', code: 1 });
  }
}
