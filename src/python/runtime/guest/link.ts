import { host } from '../../../runtime/sandbox/guest/host.ts';
import type { PythonMessage } from '../protocol.ts';

/** Sends one of Python's own messages, on the port that the sandbox's go by. */
export const tell = (message: PythonMessage) => host.send(message as never);
