import { once } from 'node:events';
import http from 'node:http';
import { text } from 'node:stream/consumers';

const server = http.createServer(async (request, response) => {
  if (request.url === '/old') return response.writeHead(302, { location: '/new' }).end();
  response.setHeader('set-cookie', ['a=1', 'b=2']);
  response.writeHead(201, { 'content-type': 'application/json' });
  response.write(`{"method":"${request.method}",`);
  response.end(`"url":"${request.url}","body":"${await text(request)}"}`);
});
await once(server.listen(0, '127.0.0.1'), 'listening');
const base = `http://127.0.0.1:${server.address().port}`;

const posted = await fetch(`${base}/items?a=1`, { method: 'POST', body: 'é' });
console.log(posted.status, posted.statusText, posted.headers.getSetCookie(), await posted.json());
const moved = await fetch(`${base}/old`);
console.log(moved.redirected, await moved.json());

const [response] = await once(http.request(base, { method: 'PUT' }).end('data'), 'response');
console.log(response.statusCode, response.headers['transfer-encoding'], await text(response));

await once(server.close(), 'close');
await fetch(base).catch((error) => console.log(error.name, error.message));
