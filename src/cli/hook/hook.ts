// This runs after every edit of an agent's, so it loads nothing but Node's own modules.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import { setTimeout } from 'node:timers/promises';
import { Problem } from '../problem.ts';
import { MAIN, residentAddress } from './address.ts';
import type { Answer } from './events.ts';

const START_MS = 10_000;
const RETRY_MS = 20;

/** `undefined` if nobody listens, or the resident ends before it has answered. */
async function askAt(address: string, event: string) {
  const socket = connect({ path: address, allowHalfOpen: true });
  try {
    await once(socket, 'connect');
  } catch {
    return { isAbsent: true };
  }
  // A line ends the question, because a pipe on Windows cannot be closed one way.
  socket.write(`${JSON.stringify(event)}\n`);
  const answer = await text(socket)
    .then((reply) => JSON.parse(reply) as Answer)
    .catch(() => undefined);
  socket.destroy();
  return { answer };
}

async function askResident(address: string, event: string) {
  let reply = await askAt(address, event);
  if (!reply.isAbsent) return reply.answer;
  const resident = spawn(process.execPath, [MAIN, 'hook', '--resident'], {
    detached: true,
    stdio: 'ignore',
    windowsHide: true,
  });
  resident.on('error', () => {}).unref();
  for (const ends = Date.now() + START_MS; reply.isAbsent && !resident.exitCode && Date.now() < ends;) {
    await setTimeout(RETRY_MS);
    reply = await askAt(address, event);
  }
  return reply.answer;
}

/** Checks the files that a coding agent has just edited. Only a finding exits with 2, which the agent tells its model. */
export async function hook() {
  if (process.stdin.isTTY)
    throw new Problem(
      'touchstone hook reads an event of a coding agent on stdin. Set it up with touchstone init.',
    );
  const event = await text(process.stdin);
  const address = process.env.TOUCHSTONE_IDLE_SECONDS === '0' ? undefined : residentAddress();
  const { code, stdout, stderr } =
    (address && (await askResident(address, event))) ||
    (await (await import('./answer.ts')).createAnswerer()(event));
  if (stdout) console.log(stdout);
  if (stderr) console.error(stderr);
  return code;
}
