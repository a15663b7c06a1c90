import type { IncomingMessage, ServerResponse } from 'node:http';
import { pipeline } from 'node:stream/promises';
import { hasCode, messageOf } from '../core/failure.ts';
import type { Registries } from '../disk/registries.ts';
import type { ReadModelFile } from '../symbols/search/model-files.ts';
import { MODEL_PREFIX, modelRelay } from './model-relay.ts';

const PREFIX = '/registry/';

/** Passes GET and HEAD under /registry/ to the user's registries, serves the search model, and tells the page so in /config.json. */
export function registryRelay(registries: Registries, modelFiles?: ReadModelFile) {
  const relayModel = modelRelay(modelFiles);

  async function relay(request: IncomingMessage, response: ServerResponse) {
    if (request.method !== 'GET' && request.method !== 'HEAD')
      return void response.writeHead(405, { allow: 'GET, HEAD' }).end();
    const gone = new AbortController();
    response.on('close', () => gone.abort());
    const answer = await registries.request(request.url!.slice(PREFIX.length), {
      method: request.method,
      accept: request.headers.accept,
      signal: gone.signal,
    });
    // What a package's author uploaded must never become a page of our origin.
    response.writeHead(answer.status, {
      'content-type': 'application/octet-stream',
      'x-content-type-options': 'nosniff',
      'cache-control': 'no-store',
    });
    response.flushHeaders();
    await pipeline(answer.body ?? [], response);
  }

  return (request: IncomingMessage, response: ServerResponse, next: () => void) => {
    if (request.url === '/config.json')
      return void response
        .writeHead(200, { 'content-type': 'application/json', 'cache-control': 'no-store' })
        .end(
          JSON.stringify({
            registry: PREFIX,
            relayed: true,
            searchModel: modelFiles ? MODEL_PREFIX : false,
            ...(registries.legacyPeerDeps && { legacyPeerDeps: true }),
          }),
        );
    if (request.url?.startsWith(MODEL_PREFIX)) return relayModel(request, response);
    if (!request.url?.startsWith(PREFIX)) return next();
    relay(request, response).catch((error: unknown) => {
      if (response.headersSent) response.destroy();
      else
        response
          .writeHead(hasCode(error, 'POLICY_DENIED') ? 403 : 502, { 'content-type': 'text/plain' })
          .end(messageOf(error));
    });
  };
}
