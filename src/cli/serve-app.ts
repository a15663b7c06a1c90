import { z } from 'zod';
import { lazily } from '../core/async.ts';
import { registriesFor } from '../disk/registries.ts';
import { Problem } from './problem.ts';
import { modelFilesOnNode } from './search-model.ts';
import { APP_FOLDER, serve } from './serve.ts';

const DEFAULT_PORT = 4173;

/** The app, with a relay to this machine's registries. */
export const serveApp = async (port: number) =>
  serve({
    folder: APP_FOLDER,
    port,
    upstream: await registriesFor(),
    modelFiles: modelFilesOnNode(),
    loadIndexes: lazily(async () => (await import('../disk/python/indexes.ts')).indexesFor()),
  }).catch(({ code, message }: NodeJS.ErrnoException) => {
    throw new Problem(
      `Port ${port} ${code === 'EADDRINUSE' ? 'is taken' : `cannot be used (${message})`}. Choose another with --port or PORT.`,
    );
  });

export async function serveCommand(given = process.env.PORT || String(DEFAULT_PORT)) {
  const port = z.coerce.number().int().min(0).max(65535).safeParse(given).data;
  if (port === undefined) throw new Problem(`The port must be a number up to 65535, not "${given}".`);
  console.log(`Touchstone is at ${(await serveApp(port)).url}`);
}
