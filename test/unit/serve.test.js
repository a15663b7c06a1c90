import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { vercelHeaders } from '../../build/static-site.ts';
import { serve } from '../../src/cli/serve.ts';
import { registriesOf } from '../../src/disk/registries.ts';
import { startServer } from '../support/server.js';

const folder = mkdtempSync(join(tmpdir(), 'touchstone-'));
writeFileSync(join(folder, 'index.html'), 'page');
const upstream = await startServer((_request, response) =>
  response.writeHead(200, { 'content-type': 'text/html' }).end('{}'),
);
const app = await serve({
  folder,
  port: 0,
  upstream: registriesOf({
    registry: `${upstream.url}/npm/`,
    [`${upstream.url.slice('http:'.length)}/npm/:_authToken`]: 'token',
  }),
});
afterAll(() => (app.close(), upstream.close(), rmSync(folder, { recursive: true })));

/** Sends the path as it is written, which `fetch` would not. */
const send = (path, options) =>
  new Promise((resolve) =>
    request(app.url, { path, ...options }, (response) => resolve(response.resume())).end(),
  );

test('the page is isolated, also when it comes from the cache', async () => {
  const { headers } = await send('/');
  const again = await send('/', { headers: { 'if-none-match': headers.etag } });
  expect(again.statusCode).toBe(304);
  expect(again.headers).toMatchObject({
    'cross-origin-opener-policy': 'same-origin',
    'cross-origin-embedder-policy': 'require-corp',
  });
});

test("relays with npm's token, and never as a page", async () => {
  expect((await send('/registry/@a%2fb')).headers['content-type']).toBe('application/octet-stream');
  expect(upstream.requests.at(-1)).toMatchObject({
    url: '/npm/@a%2fb',
    headers: { authorization: 'Bearer token' },
  });
});

test.each([
  [405, '/registry/a', { method: 'PUT' }],
  [400, '/registry/../private'],
  [400, '/registry/%2e%2e/private'],
  [403, '/registry/a', { headers: { host: 'elsewhere.test' } }],
  [403, '/registry/a', { headers: { origin: 'https://elsewhere.test' } }],
])('answers %i to %s %j', async (status, path, options) => {
  const before = upstream.requests.length;
  expect((await send(path, options)).statusCode).toBe(status);
  expect(upstream.requests).toHaveLength(before);
});

test("the vercel.json at the root has the build's headers", async () => {
  const config = { framework: null, buildCommand: 'npm run build', outputDirectory: 'dist/app' };
  const text = JSON.stringify({ ...config, headers: vercelHeaders() }, null, 2);
  await expect(`${text}\n`).toMatchFileSnapshot('../../vercel.json');
});
