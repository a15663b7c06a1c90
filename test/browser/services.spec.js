import { readFileSync } from 'node:fs';
import { expect } from '../support/app.js';
import { MAIN, test } from '../support/cli.js';
import { file, press, region, typeCode, workspaceIn } from '../support/page.js';

const API = 'https://api.example.test';
const KEY = 'sk-live-4eC39HqLyjWDarjtT1zdp7dc';
const route = (path, reply, method = 'GET') => ({ method, url: path, status: 200, ...reply });

test('routes answer every kind of client, and nothing else does', async ({ warmWorkspace: workspace }) => {
  const routes = [
    route(`${API}/job`, {
      status: 503,
      text: 'busy',
      headers: { 'Content-Encoding': 'gzip', 'Content-Length': '1' },
    }),
    route(`${API}/job`, { json: 'done' }),
    route(`${API}/old`, { status: 302, headers: { location: '/job' } }),
    route(`${API}/chat`, { text: 'data: é\n\ndata: 2\n\n' }, 'POST'),
    route('/api', { text: 'route' }),
  ];
  const code = `
    import dns from 'node:dns/promises';
    import { once } from 'node:events';
    import http from 'node:http';
    import http2 from 'node:http2';
    import https from 'node:https';
    import { text } from 'node:stream/consumers';
    import tls from 'node:tls';
    const get = async (url: string) => (await fetch(url)).text();
    console.log(await get('${API}/job?page=1'), await get('${API}/old'));

    class Agent extends https.Agent {
      createSocket(...args) { console.log('agent'); super.createSocket(...args); }
    }
    const request = https.request('${API}/chat?key=1234', { method: 'POST', agent: new Agent() });
    await once((await once(request, 'socket'))[0], 'secureConnect');
    request.end(JSON.stringify({ password: 'hunter2', say: process.env.API_KEY }));
    const [events] = await once(request, 'response');
    events.on('data', (piece) => console.log(events.headers['content-type'], JSON.stringify(String(piece))));
    await once(events, 'end');

    const socket = tls.connect(443, (await dns.lookup('api.example.test')).address);
    socket.write('GET /job HTTP/1.1\\r\\nHost: api.example.test\\r\\n\\r\\n');
    console.log((await text(socket)).split('\\r\\n')[0], await text(http2.connect('${API}').request({ ':path': '/job' })));

    const server = http.createServer((_request, response) => response.end('own')).listen(3000);
    console.log(await get('http://localhost:3000/api'), await get('http://127.0.0.1:4000/api'));
    server.close();
    await fetch('${API}/job', { method: 'PUT', body: 'a=1' }).catch((error) => console.log(error.cause.code));
    await once(http.request('http://localhost:1').on('socket', () => {}), 'response').catch(({ code }) => console.log(code));`;
  const run = await workspace.value('run', { code, routes, env: { API_KEY: KEY } });
  expect(run.stdout.split('\n'), run.stderr).toEqual([
    'busy "done"',
    'agent',
    'text/event-stream "data: é\\n\\n"',
    'text/event-stream "data: 2\\n\\n"',
    'HTTP/1.1 200 OK "done"',
    'own route',
    'ENOTFOUND',
    'ECONNREFUSED',
    '',
  ]);
  expect(run.requests).toEqual([
    { method: 'GET', url: `${API}/job?page=1`, status: 503 },
    { method: 'GET', url: `${API}/old`, status: 302 },
    { method: 'GET', url: `${API}/job`, status: 200, times: 3 },
    {
      method: 'POST',
      url: `${API}/chat?key=[redacted]`,
      body: '{"password":"[redacted]","say":"[redacted]"}',
      status: 200,
    },
    { method: 'GET', url: 'http://127.0.0.1:4000/api', status: 200 },
    { method: 'PUT', url: `${API}/job`, body: 'a=1' },
  ]);
  expect(run.unsupported).toEqual([`the network (PUT ${API}/job)`]);

  const upload = `console.log((await fetch('${API}/chat', { method: 'POST', body: 'a'.repeat(500_000) })).status);`;
  expect(await workspace.value('run', { code: upload, routes })).toMatchObject({
    stdout: '200\n',
    requests: [{ body: expect.stringMatching(/^a{2000}… \(500000 bytes in all\)$/) }],
  });
});

test("a page's own origin has routes, and a request without one is a gap even if it is caught", async ({
  warmWorkspace: workspace,
}) => {
  const code = `
    const root = document.querySelector('#root')!;
    root.append(await fetch('/api/a').then((reply) => reply.text(), () => 'offline'));
    const request = new XMLHttpRequest();
    request.open('POST', '${API}/b');
    request.onload = () => root.append(request.responseText);
    request.send('b=1');`;
  const routes = [route(`${API}/b`, { text: 'B' }, 'POST'), route('/api/a', { text: 'A' })];
  const verify = (given) => workspace.value('verify', { code, target: 'browser', routes: given });
  expect(await verify(routes)).toMatchObject({
    verdict: 'verified',
    run: { text: 'AB', requests: [{ url: 'http://localhost:3000/api/a' }, { body: 'b=1' }] },
  });
  expect(await verify(routes.slice(0, 1))).toMatchObject({
    verdict: 'unverified',
    findings: [{ kind: 'needs-network' }, { kind: 'recorded-reply' }],
    run: { text: 'offlineB' },
  });
});

test.describe(() => {
  test.use({ realPackages: true });

  test('interceptors come before routes, and can pass a request on to one', async ({ app, page }) => {
    await app.open();
    const code = `
      import nock from 'nock';
      import https from 'node:https';
      import { text } from 'node:stream/consumers';
      nock('${API}', { allowUnmocked: true }).get('/a').reply(200, 'mock');
      for (const path of ['/a', '/b']) console.log(await text(await new Promise((go) => https.get('${API}' + path, go))));`;
    const routes = ['a', 'b'].map((path) => route(`${API}/${path}`, { text: 'route' }));
    // The first takes the place of the agent, and the second that of the socket's handle.
    for (const spec of ['nock@14.0.10', 'nock@15.0.2']) {
      const workspace = await workspaceIn(page);
      await workspace.value('install', { packages: [spec] });
      expect(await workspace.value('run', { code, routes }), spec).toMatchObject({
        stdout: 'mock\nroute\n',
        unsupported: [],
      });
    }
  });
});

test(
  'a user gives a key and a reply, and shares both without the secrets',
  { tag: '@slow' },
  async ({ app, page }) => {
    await app.open();
    await page.getByText('Left out zod').waitFor();
    await typeCode(
      page,
      `if (!process.env.API_KEY) throw new Error('No key');
const reply = await fetch('${API}/me', { method: 'POST', body: 'key=' + process.env.API_KEY });
console.log(await reply.text(), process.env.API_KEY);`,
    );
    const result = region(page, 'Result');
    await press(page, 'Verify');
    await press(page, 'Set environment variables');
    await page.getByLabel('Environment variables').fill(`API_KEY=${KEY}`);
    await expect(page.getByText('Taken for secret: API_KEY')).toBeVisible();
    await press(page, 'Close');
    await expect(result).toContainText('The variables or replies have changed');
    await press(page, 'Verify');
    await expect(region(page, 'Requests')).toContainText('key=[redacted]');

    await press(page, `Add a reply to POST ${API}/me`);
    await page.getByLabel('Reply', { exact: true }).fill('{ name: 1 }');
    await press(page, 'Add and verify');
    await expect(page.getByRole('alert').filter({ hasText: 'on line 1' })).toBeVisible();
    const content = { mimeType: 'application/json', text: '{"name":"Ada","token":"t0ps3cret"}' };
    const entries = [{ request: { method: 'POST', url: `${API}/me` }, response: { status: 200, content } }];
    await page.getByLabel('Or a file').setInputFiles(file('me.har', JSON.stringify({ log: { entries } })));
    await press(page, 'Add and verify');
    await expect(result).toContainText('checks and runs, on replies from you');

    await page.reload();
    await expect(result).toContainText('1 variable, 1 reply');
    await press(page, 'Sessions');
    const [download] = await Promise.all([page.waitForEvent('download'), press(page, 'Export as a file')]);
    expect(readFileSync(await download.path(), 'utf8')).not.toMatch(/4eC39|t0ps3cret/);
    await press(page, 'Close');
    await press(page, 'Share');
    const link = await page.getByLabel('Link', { exact: true }).inputValue();
    await press(page, 'Close');
    await page.goto(link);
    await expect(result).toContainText('came with the session');
    await press(page, 'Verify');
    await expect(result).toContainText("on replies from the session's author");
    await expect(region(page, 'Output')).toContainText('{"name":"Ada","token":"[redacted]"} sk-0000');
    expect(app.errors).toEqual([]);
  },
);

test('the command line takes variables and routes', async ({ project }) => {
  project.write({
    'me.js': `console.log(await (await fetch(process.env.BASE + '/me')).text(), process.env.A, process.env.B);`,
    '.env': `BASE=${API}\r\nA=old\r\n`,
    'routes.json': JSON.stringify([route(`${API}/me`, { text: 'Ada' })]),
    'cut.json': '[\n{"url":',
  });
  const verify = (...args) => project.run([MAIN, 'verify', 'me.js', '--json', ...args], { B: 'b' });
  const { stdout } = await verify(
    '--dotenv',
    '.env',
    '--env',
    'A=a',
    '--env',
    'B',
    '--routes',
    'routes.json',
  );
  expect(JSON.parse(stdout).results).toMatchObject([
    { verdict: 'verified', repliesBy: ['caller'], stdout: 'Ada a b\n', requests: [{ url: `${API}/me` }] },
  ]);
  expect(await verify('--routes', 'cut.json')).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/^cut\.json: .* line 2/),
  });
});
