import type { IncomingMessage, ServerResponse } from 'node:http';
import { pipeline } from 'node:stream/promises';
import { hasCode, messageOf } from '../core/failure.ts';
import type { Indexes } from '../disk/python/indexes.ts';
import type { Registries } from '../disk/registries.ts';
import type { ReadModelFile } from '../symbols/search/model-files.ts';
import { MODEL_PREFIX, modelRelay } from './model-relay.ts';

const PREFIX = '/registry/';
const INDEX_PREFIX = '/python-index/';

/** Python's indexes are looked for when a page first asks for one. */
export type LoadIndexes = () => Indexes | Promise<Indexes>;

/**
 * Passes GET and HEAD under /registry/ to the user's registries and under /python-index/ to their Python indexes, serves
 * the search model, and tells the page so in /config.json.
 */
export function registryRelay(registries: Registries, modelFiles?: ReadModelFile, loadIndexes?: LoadIndexes) {
  const relayModel = modelRelay(modelFiles);

  async function relay(request: IncomingMessage, response: ServerResponse, prefix: string) {
    if (request.method !== 'GET' && request.method !== 'HEAD')
      return void response.writeHead(405, { allow: 'GET, HEAD' }).end();
    const gone = new AbortController();
    response.on('close', () => gone.abort());
    const upstream = prefix === PREFIX ? registries : await loadIndexes!();
    const answer = await upstream.request(request.url!.slice(prefix.length), {
      method: request.method,
      accept: request.headers.accept,
      signal: gone.signal,
    });
    const retryAfter = answer.headers.get('retry-after');
    if (retryAfter) response.setHeader('retry-after', retryAfter);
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
            ...(loadIndexes && { pythonIndex: INDEX_PREFIX }),
            searchModel: modelFiles ? MODEL_PREFIX : false,
            ...(registries.legacyPeerDeps && { legacyPeerDeps: true }),
          }),
        );
    if (request.url?.startsWith(MODEL_PREFIX)) return relayModel(request, response);
    const prefix = [PREFIX, ...(loadIndexes ? [INDEX_PREFIX] : [])].find((each) =>
      request.url?.startsWith(each),
    );
    if (!prefix) return next();
    relay(request, response, prefix).catch((error: unknown) => {
      if (response.headersSent) response.destroy();
      else
        response
          .writeHead(hasCode(error, 'POLICY_DENIED') ? 403 : 502, { 'content-type': 'text/plain' })
          .end(messageOf(error));
    });
  };
}
