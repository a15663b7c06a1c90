import { describe, expect, test } from 'vitest';
import { secretsInVariable, withoutSecretFields } from '../../src/core/credentials.ts';
import { agentTools, callWithApprovals } from '../../src/remote/agent-tools.ts';
import { routeFinder } from '../../src/runtime/route-matching.ts';
import { asForeign, newSession, parseSession, printSession } from '../../src/session/format.ts';
import { readFragment, writeFragment } from '../../src/session/link.ts';
import { loadInto } from '../../src/session/restore.ts';
import { withoutSecretVariables } from '../../src/session/without-secrets.ts';
import { redactedRoute } from '../../src/verify/contracts/redacted-route.ts';
import { readReplies } from '../../src/verify/contracts/replies.ts';
import { printEnv, readEnv } from '../../src/workspace/env-text.ts';
import { withStandIns } from '../../src/workspace/surroundings.ts';
import { runAgent, services } from '../support/agent.js';
import { openWorkspace } from '../support/services.js';

const USERS = 'https://api.example.test/users';
const WANTED = { method: 'GET', url: USERS };
const ROUTE = { ...WANTED, status: 200, json: { name: 'Ada' } };
const KEY = 'sk_test_4eC39HqLyjWDarjtT1zdp7dc';

/** A workspace whose runs ask for USERS and end with `outcome`. `runs` has what the sandbox was given. */
function workspaceWith(outcome = {}, session = {}) {
  const runs = [];
  async function run(request) {
    runs.push(request);
    const [route] = routeFinder(request.routes ?? [])(WANTED);
    const requests = [{ ...WANTED, route, status: request.routes?.[route]?.status }];
    const usual = {
      stdout: '',
      stderr: '',
      exitCode: 0,
      timedOut: false,
      runtime: 'sandbox',
      unsupported: [],
    };
    return { ...usual, gaps: [], requests, ...outcome };
  }
  const opened = openWorkspace({ ...services, sandbox: { run } });
  loadInto(opened.workspace, { ...newSession('Test', {}), ...session });
  return { ...opened, runs };
}

const code = `console.log(await (await fetch('${USERS}')).text());`;
const kindsOf = ({ verdict, repliesBy, findings }) => [verdict, repliesBy, findings.map(({ kind }) => kind)];
const FAILED = { exitCode: 1, error: { name: 'TypeError', message: 'no name', stack: '    at main.ts:1:1' } };

describe('whose replies a verdict rests on', () => {
  test.each([
    ['the caller', { routes: [{ ...ROUTE, by: 'user' }] }, {}, 'caller'],
    ['the user', {}, { routes: [{ ...ROUTE, by: 'user' }] }, 'user'],
    ["the session's author", {}, asForeign({ routes: [{ ...ROUTE, by: 'user' }] }), 'author'],
  ])('those of %s can verify and refute', async (name, input, session, by) => {
    const result = await workspaceWith({}, session).value('verify', { code, ...input });
    expect(kindsOf(result)).toEqual(['verified', [by], ['recorded-reply']]);
    expect(result.findings[0].message).toContain(`from ${name}: GET ${USERS}`);
    expect((await workspaceWith(FAILED, session).value('verify', { code, ...input })).verdict).toBe(
      'refuted',
    );
  });

  test("an agent's neither verify nor refute, whoever it says wrote them", async () => {
    const verify = async (outcome, input = {}) => {
      const { workspace } = workspaceWith(outcome, { routes: [{ ...ROUTE, by: 'user' }] });
      const tools = agentTools((...call) => callWithApprovals(workspace, ...call));
      const given = { code, routes: [{ ...ROUTE, by: 'user' }], ...input };
      return kindsOf((await tools.find(({ name }) => name === 'verify').execute(given)).value);
    };
    const doubted = ['unverified', ['agent'], ['inconclusive-run', 'made-up-reply']];
    expect(await verify({})).toEqual(['unverified', ['agent'], ['made-up-reply']]);
    expect(await verify(FAILED)).toEqual(doubted);
    expect(await verify({}, { expectStdout: 'Grace' })).toEqual(doubted);
    expect((await verify({}, { code: `${code} 'a'.shout();` }))[0]).toBe('refuted');
    expect(await verify({}, { routes: undefined })).toEqual(['verified', ['user'], ['recorded-reply']]);
    // A full list of requests may hide the one that had the agent's reply.
    const requests = Array(1000).fill({ ...WANTED, status: 200, route: 1 });
    const routes = [{ ...ROUTE, url: `${USERS}/1` }];
    expect((await verify({ requests }, { routes }))[0]).toBe('unverified');
  });

  test('so it is in our own loop', async () => {
    const { workspace } = workspaceWith();
    const { calls } = await runAgent([['verify', { code, routes: [ROUTE] }], 'Done.'], { workspace });
    expect(kindsOf(calls[0].observation.value)).toEqual(['unverified', ['agent'], ['made-up-reply']]);
  });

  test("a fixture that an agent wrote stays the agent's, also in a link", async () => {
    const { workspace, value } = workspaceWith();
    const fixture = { fixture: 1, source: USERS, capturedAt: new Date(), byAgent: false, samples: [{}] };
    await value('write_file', { path: 'a.json', content: JSON.stringify(fixture) }, { byAgent: true });
    const { routes } = readReplies(workspace.contents.get().files['a.json'], WANTED);
    const { session } = await readFragment(await writeFragment({ ...newSession('Test', {}), routes }));
    expect((await workspaceWith({}, session).value('verify', { code })).verdict).toBe('unverified');
    expect((await value('verify', { code, routes })).repliesBy).toEqual(['agent']);
  });

  test('a reply that lost a credential refutes nothing', async () => {
    const { route } = redactedRoute({ ...ROUTE, json: { access_token: 'a.b.c' } }, []);
    expect((await workspaceWith(FAILED, { routes: [route] }).value('verify', { code })).verdict).toBe(
      'unverified',
    );
  });

  test('nor does a stand-in that a package refuses', async () => {
    const error = { name: 'Error', message: 'Malformed', stack: '    at node_modules/bot/index.js:1:1' };
    const verdictWith = async (env) =>
      (await workspaceWith({ ...FAILED, error }, { env, routes: [ROUTE] }).value('verify', { code }))
        .findings[0].message;
    expect(await verdictWith(withStandIns({ KEY }))).toContain('stand-in');
    expect(await verdictWith({ KEY })).toBe('The run failed with Error: Malformed');
  });

  test('a setting that an SDK did without excuses no mistake', async () => {
    const { value } = workspaceWith({ ...FAILED, gaps: [{ kind: 'setting', what: 'SERVICE_BASE_URL' }] });
    expect((await value('verify', { code, routes: [ROUTE] })).verdict).toBe('refuted');
  });
});

describe('the tools', () => {
  test('take any route that has a method, an address and a status', async () => {
    const { value, runs } = workspaceWith();
    const routes = [
      { method: 'get', url: USERS, status: 200, body: { a: 1 }, headers: { 'x-count': 2 }, delay: 5 },
      { method: '', url: 'not an address', status: 0, headers: 'none', base64: 5 },
    ];
    await value('run', { code, routes });
    expect(runs[0].routes[0]).toEqual({
      ...ROUTE,
      json: { a: 1 },
      headers: { 'x-count': '2' },
      by: 'caller',
    });
  });

  test('keep their answers small, and what went wrong in them', async () => {
    const many = (make) => Array.from({ length: 500 }, (_each, at) => make(at));
    const { value } = workspaceWith({
      text: '"\n'.repeat(20_000),
      tests: many((at) => ({ name: `test ${at}`, status: at === 400 ? 'failed' : 'passed' })),
      requests: many((at) => ({
        ...WANTED,
        body: `${at}`.repeat(600),
        status: at === 400 ? undefined : 200,
      })),
    });
    for (const tool of ['run', 'verify']) {
      const answer = await value(tool, { code });
      const { tests, requests, more } = answer.run ?? answer;
      expect(JSON.stringify(answer).length).toBeLessThanOrEqual(4000);
      expect([tests.at(-1).status, requests.at(-1).status]).toEqual(['failed', undefined]);
      expect(more).toContain('500 tests');
    }
  });

  test("give an agent's runs no secret of the session", async () => {
    const { value, runs } = workspaceWith({}, { files: { 'main.ts': code }, env: { KEY, REGION: 'eu' } });
    await value('run', { code, env: { REGION: 'us' } });
    expect(runs.pop().env).toEqual({ KEY, REGION: 'us' });
    for (const [tool, input] of [
      ['run', { code }],
      ['verify', { path: 'main.ts' }],
      ['doctor', {}],
    ])
      await value(tool, input, { byAgent: true });
    expect(runs.map(({ env }) => env)).toEqual(
      Array(3).fill({ KEY: 'sk_test_'.padEnd(32, '0'), REGION: 'eu' }),
    );
  });
});

test.each([
  [`${USERS}?page=1`, `${USERS}?page=2`, true],
  ['https://API.example.test:443/a%20b', 'https://api.example.test/a b', true],
  ['api.example.test/users', USERS, true],
  ['/api', 'http://127.0.0.1:5173/api', true],
  ['http://localhost:81/api', 'http://[::1]:81/api', true],
  ['https://a.test/bot[redacted]/send', 'https://a.test/bot1:abc/send', true],
  ['https://a.test/bot[redacted]/send', 'https://a.test/bot1:abc/edit', false],
  ['/users', USERS, false],
  [`${USERS}/`, USERS, false],
  [USERS.replace('https', 'http'), USERS, false],
])('a route for %s answers %s: %s', (url, asked, matches) => {
  expect(routeFinder([{ ...ROUTE, url }])({ method: 'GET', url: asked })).toEqual(matches ? [0] : []);
});

describe('reading replies', () => {
  const read = (text) => readReplies(text, WANTED).routes;
  const entry = (url, content, status = 200, headers = []) => ({
    request: { method: 'GET', url, headers: [{ name: 'Authorization', value: KEY }] },
    response: { status, headers, content: { mimeType: 'application/json', ...content } },
  });
  const harOf = (...entries) => JSON.stringify({ log: { entries } });

  test.each([
    '{"name":"Ada"}',
    '\uFEFF{\r\n  // Who\r\n  "name": "Ada",\r\n}\r\n',
    'It gave:\n```json\n{"name":"Ada"}\n```',
    'HTTP/1.1 301 Moved\r\nLocation: /users\r\n\r\nHTTP/2 200\r\ndate: today\r\n\r\n{"name":"Ada"}',
    JSON.stringify([ROUTE]).replace('200', '200.0'),
    JSON.stringify({ fixture: 1, source: 'pasted', capturedAt: new Date(), samples: [ROUTE.json] }),
  ])('%j', (text) => expect(read(text)).toMatchObject([ROUTE]));

  test('streams, text and long numbers stay as they are', () => {
    const bodies = [
      'data: {"a":1}\r\n\r\ndata: [DONE]',
      '{"a":1}\n{"a":2}',
      '<a/>',
      '{"id":9007199254740993}',
    ];
    expect(
      bodies.map((text) => read(text).map((route) => [route.headers?.['content-type'], route.text])[0]),
    ).toEqual([
      ['text/event-stream', 'data: {"a":1}\n\ndata: [DONE]\n\n'],
      ['application/x-ndjson', '{"a":1}\n{"a":2}\n'],
      [undefined, '<a/>'],
      ['application/json', '{"id":9007199254740993}'],
    ]);
  });

  test('a HAR gives its replies in turn, and names those that it lacks', () => {
    const cookie = [
      { name: 'Set-Cookie', value: 'sid=1234; Path=/' },
      { name: 'Content-Encoding', value: 'br' },
    ];
    const har = harOf(
      entry(`${USERS}?key=${KEY}`, { text: btoa('{"token":"abc"}'), encoding: 'base64' }, 200, cookie),
      entry(USERS, { text: '[]' }, 304),
      entry(`${USERS}/1`, { size: 80 }),
      entry(`${USERS}/2`, { text: '{"name":"A' }),
      entry(`${USERS}/photo`, { mimeType: 'image/png', text: 'iVBORw0KGgo=', encoding: 'base64' }),
    );
    const { routes, note } = readReplies(har);
    const headers = { 'content-type': 'application/json' };
    expect(routes.map((route) => redactedRoute(route, []).route)).toEqual([
      {
        ...WANTED,
        status: 200,
        headers: { ...headers, 'set-cookie': 'sid=[redacted]; Path=/' },
        text: '{"token":"[redacted]"}',
      },
      { ...WANTED, status: 200, headers, text: '[]' },
    ]);
    expect(note).toMatch(/users\/1, .*users\/2/);
    const one = (path) => readReplies(har, { method: 'GET', url: USERS + path }).routes;
    expect(one('/photo')).toMatchObject([{ base64: 'iVBORw0KGgo=' }]);
    expect(() => one('/1')).toThrow('lacks the body');
    expect(() => one('/3')).toThrow(`It has GET ${USERS}`);
  });

  test.each([
    ["{\n name: 'Ada' }", WANTED, 'on line 2'],
    ['Response:\n{"name":"Ada"}', WANTED, 'on line 1'],
    ['{"name":"Ada"}', undefined, 'Route 1 is not of the form'],
    ['[{"url":"/a","response":{}}]', undefined, 'has "response"'],
    ['[{"url":"/a"},{"url":"ftp://a"}]', undefined, 'Route 2 needs an address'],
    ['{}', { ...WANTED, status: 99 }, 'from 200 to 599'],
  ])('%j is refused with its cause', (text, wanted, cause) => {
    expect(() => readReplies(text, wanted)).toThrow(cause);
  });
});

describe('variables', () => {
  test('are read as people write them, and a line that is not one is named', () => {
    const env = { A: 'a=b#c', B: 'two\nlines "quoted"', C: ' c ', D: '', E: 'C:\\new' };
    const text =
      '\uFEFF# Keys\r\nexport A = a=b#c # why\r\n\r\nB="two\r\nlines \\"quoted\\""\r\n$env:C=\' c \'\r\nD= # none\r\nE=C:\\new';
    for (const form of [text, printEnv(env), JSON.stringify(env)]) expect(readEnv(form)).toEqual(env);
    expect(() => readEnv(`A=1\n${KEY}`)).toThrow(/^Line 2 is not/);
    expect(() => readEnv('A="open')).toThrow(/^Line 1 is not/);
  });

  test('only their secret parts get a stand-in', () => {
    const plain = {
      MAX_TOKENS: '100',
      AUTH_URL: 'https://a.test/login',
      MODEL: 'gpt-4o-2024-08-06',
      USE_KEY: 'true',
    };
    for (const pair of Object.entries(plain)) expect(secretsInVariable(...pair)).toEqual([]);
    expect(
      withStandIns({
        PGPASSWORD: 'hunter2',
        DATABASE_URL: 'postgres://postgres:postgres@db/app?sslmode=require',
        HOOK: 'https://a.test/services/T1/9f8e7d6c5b4a39281706',
        ACCOUNT: `AC${'1f'.repeat(16)}`,
        PRIVATE_KEY: '-----BEGIN PRIVATE KEY-----\nabc',
      }),
    ).toEqual({
      PGPASSWORD: '0000000',
      DATABASE_URL: 'postgres://postgres:00000000@db/app?sslmode=require',
      HOOK: `https://a.test/services/T1/${'0'.repeat(20)}`,
      ACCOUNT: 'AC'.padEnd(34, '0'),
    });
  });

  test('no secret leaves in a link or a file', async () => {
    const session = {
      ...newSession('Test', { 'main.ts': `// ${KEY}` }),
      env: { KEY, REGION: 'eu' },
      routes: [{ ...ROUTE, url: `${USERS}/${KEY}`, json: { echo: KEY }, by: 'user' }],
      recorded: { path: 'main.ts', verdict: 'verified', findings: [], stdout: KEY },
    };
    const inLink = (await readFragment(await writeFragment(session))).session;
    const inFile = parseSession(JSON.parse(printSession(withoutSecretVariables(session))));
    for (const opened of [inLink, inFile]) {
      expect(JSON.stringify(opened)).not.toContain(KEY.slice(8));
      expect(opened).toMatchObject({ env: { REGION: 'eu' }, routes: [{ url: `${USERS}/[redacted]` }] });
    }
    expect(inLink.routes[0].by).toBe('author');
  });
});

test.each([
  ['{"max_tokens":5,"apiKey":"a\\"b","token":"ETH"}', '{"max_tokens":5,"apiKey":"[redacted]","token":"ETH"}'],
  [
    'author=ada&client_secret=abc&user%5Bpassword%5D=1',
    'author=ada&client_secret=[redacted]&user%5Bpassword%5D=[redacted]',
  ],
  ['<SecretAccessKey>abc</SecretAccessKey>', '<SecretAccessKey>[redacted]</SecretAccessKey>'],
  ['{"password":"cut sho', '{"password":"[redacted]'],
])('%s is listed without its credentials', (body, shown) => expect(withoutSecretFields(body)).toBe(shown));

describe('credentials in less usual places', () => {
  test.each([
    ['DATABASE_URL', 'sqlserver://db.example.test:1433;database=app;user=sa;password=Madeup-991'],
    ['CFG', '{"user":"a","password":"Madeup-991"}'],
    ['DB', 'postgres://db.example.test/app?user=a&pwd=Madeup-991'],
    ['DB', 'app:Madeup-991@tcp(db.example.test:3306)/app'],
    ['DBPASS', 'Madeup-991'],
  ])('%s=%s', (name, text) =>
    expect(withStandIns({ [name]: text })[name]).toBe(text.replace('Madeup-991', '0000000000')),
  );

  test('a key is known by its shape, also in a body that is kept as base64', () => {
    const redacted = (reply) => redactedRoute({ ...WANTED, status: 200, ...reply }, []).route;
    expect(redacted({ json: { key: KEY } }).json).toEqual({ key: '[redacted]' });
    expect(atob(redacted({ base64: btoa('{"access_token":"a.b"}\xff') }).base64)).toBe(
      '{"access_token":"[redacted]"}\xff',
    );
  });
});
