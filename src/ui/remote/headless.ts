// The page that runs code for the command line, in a headless browser. It has a sandbox and nothing to look at.
import { runFor } from '../../remote/run-for.ts';
import { socketFrom } from '../../remote/socket.ts';
import { createServices } from '../host/services.ts';

const socket = socketFrom(location, history);
if (socket) {
  const services = createServices({ registry: '', webContainersKey: '' });
  services.sandbox.warmUp();
  runFor(socket, services);
}
