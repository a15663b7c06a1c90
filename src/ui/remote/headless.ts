// The page that runs code for the command line, in a headless browser. It has a sandbox and nothing to look at.
import { runFor } from '../../remote/run-for.ts';
import { createServedStore } from '../../remote/served-store.ts';
import { socketFrom } from '../../remote/socket.ts';
import { createRunners, loadModel } from '../host/runners.ts';

const socket = socketFrom(location, history);
if (socket) {
  const store = createServedStore(fetch.bind(window));
  const runners = createRunners(store);
  runners.sandbox.warmUp();
  runFor(socket, { ...runners, loadModel, store, fetch: fetch.bind(window) });
}
