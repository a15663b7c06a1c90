import { once } from 'node:events';
import { existsSync, rmSync } from 'node:fs';
import { connect, createServer, type Socket } from 'node:net';
import { createInterface } from 'node:readline';
import pLimit from 'p-limit';
import { z } from 'zod';
import { ENDING_SIGNALS } from '../signals.ts';
import { residentAddress } from './address.ts';
import { createAnswerer } from './answer.ts';

const IDLE_SECONDS = 900;
const LOOK_MS = 1000;

async function isListening(address: string) {
  const socket = connect(address);
  return once(socket, 'connect')
    .then(
      () => true,
      () => false,
    )
    .finally(() => socket.destroy());
}

/** Keeps the compiler warm between an agent's edits, until nobody has asked for a while or the folder is gone. */
export async function resident() {
  const address = residentAddress();
  if (!address) return 1;
  const folder = process.cwd();
  const idleMs =
    1000 * z.coerce.number().positive().catch(IDLE_SECONDS).parse(process.env.TOUCHSTONE_IDLE_SECONDS);
  const answer = createAnswerer();
  const inTurn = pLimit(1);
  let lastUse = Date.now();

  function serve(socket: Socket) {
    createInterface({ input: socket })
      .on('error', () => {})
      .once('line', (line) =>
        inTurn(async () => socket.end(JSON.stringify(await answer(z.string().parse(JSON.parse(line))))))
          .catch(() => socket.destroy())
          .finally(() => (lastUse = Date.now())),
      );
    socket.on('error', () => {});
  }

  const server = createServer(serve);
  const listen = () => once(server.listen(address), 'listening');
  try {
    await listen();
  } catch {
    // Either another has started at the same moment, or one that was killed has left its socket.
    if (await isListening(address)) return 0;
    rmSync(address, { force: true });
    await listen();
  }
  for (const signal of ENDING_SIGNALS) process.once(signal, () => server.close(() => process.exit()));
  setInterval(() => {
    const isIdle = !inTurn.activeCount && (Date.now() - lastUse > idleMs || !existsSync(folder));
    if (isIdle) server.close();
    if (isIdle) process.exit();
  }, LOOK_MS);
}
