import { fileURLToPath } from 'node:url';
import { z } from 'zod';
import { messageOf } from '../core/failure.ts';
import { npmRegistry } from './npm-registry.ts';
import { serve } from './serve.ts';

const DEFAULT_PORT = 4173;

async function main([command]: string[]) {
  if (command !== 'serve') throw new Error('Usage: touchstone serve');
  const port = z.coerce
    .number()
    .int()
    .min(0)
    .max(65535)
    .safeParse(process.env.PORT || DEFAULT_PORT).data;
  if (port === undefined) throw new Error(`PORT must be a number up to 65535, not "${process.env.PORT}".`);
  const folder = fileURLToPath(new URL('../app', import.meta.url));
  const { url } = await serve({ folder, port, upstream: npmRegistry() }).catch(
    (error: NodeJS.ErrnoException) => {
      throw error.code === 'EADDRINUSE' ? new Error(`Port ${port} is taken. Set PORT to another.`) : error;
    },
  );
  console.log(`Touchstone is at ${url}`);
}

main(process.argv.slice(2)).catch((error: unknown) => {
  console.error(messageOf(error));
  process.exitCode = 2;
});
