import type { IncomingMessage, ServerResponse } from 'node:http';
import { shareInFlight } from '../core/async.ts';
import { messageOf } from '../core/failure.ts';
import { MODEL_FILES, type ReadModelFile } from '../symbols/search/model-files.ts';

export const MODEL_PREFIX = '/search-model/';

/** Serves the search model's pinned files to the page, and nothing else of the hub's. */
export function modelRelay(read: ReadModelFile | undefined) {
  const shared = shareInFlight<Uint8Array>();
  return (request: IncomingMessage, response: ServerResponse) => {
    const file = Object.values(MODEL_FILES).find(({ path }) => request.url === MODEL_PREFIX + path);
    if (!file || !read) return void response.writeHead(404).end();
    if (request.method !== 'GET') return void response.writeHead(405, { allow: 'GET' }).end();
    shared(file.path, () => read(file)).then(
      (bytes) =>
        response
          .writeHead(200, { 'content-type': 'application/octet-stream', 'cache-control': 'no-store' })
          .end(bytes),
      (error: unknown) => response.writeHead(502, { 'content-type': 'text/plain' }).end(messageOf(error)),
    );
  };
}
