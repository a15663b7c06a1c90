import sirv from 'sirv';
import { startServer } from './server.js';

const SUB_PATH = '/tools/touchstone/';

/** The built folder as a plain file host serves it: under a sub-path, with no headers and no relay. */
export async function startStaticHost(registry) {
  const files = sirv('dist/app');
  // The page asks for a package that every registry has, to tell a 404 without CORS from an outage.
  registry.routes.set('npm/latest', {});
  const host = await startServer((request, response) => {
    if (!request.url.startsWith(SUB_PATH)) return response.writeHead(404).end();
    request.url = request.url.slice(SUB_PATH.length - 1);
    if (request.url === '/config.json')
      response.end(JSON.stringify({ registry: `${registry.url}/`, relayed: false }));
    else files(request, response);
  });
  return { ...host, address: host.url + SUB_PATH };
}
