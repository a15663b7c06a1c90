import { randomUUID } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { blob as readBlob } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { createDiskStore } from '../disk/store.ts';
import { archiveEnds, keptArchive } from '../packages/archive-schema.ts';
import { ENDS_HEADER } from '../remote/served-store.ts';

/**
 * Keeps on disk what the headless page would keep in its profile, which is removed after each command: rewritten
 * modules, and Python's started interpreter and bytecode. Only the page is told the `address`, over its socket.
 */
export function createPageCache() {
  const store = createDiskStore();
  const address = `/cache/${randomUUID()}/`;

  async function answer(request: IncomingMessage, response: ServerResponse) {
    const key = `page:${request.url!.slice(address.length)}`;
    response.setHeader('cache-control', 'no-store');
    if (request.method === 'PUT') {
      const ends = archiveEnds.parse(JSON.parse(String(request.headers[ENDS_HEADER])));
      await store.set(key, { archive: { blob: await readBlob(request), ends } });
      return response.end();
    }
    const archive = keptArchive.safeParse(await store.get(key)).data?.archive;
    if (!archive) return response.writeHead(204).end();
    await pipeline(archive.blob.stream(), response.setHeader(ENDS_HEADER, JSON.stringify(archive.ends)));
  }

  return {
    address,
    middleware: (request: IncomingMessage, response: ServerResponse, next: () => void) =>
      request.url!.startsWith(address)
        ? void answer(request, response).catch(() => response.destroy())
        : next(),
  };
}
