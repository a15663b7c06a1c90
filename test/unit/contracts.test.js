import { afterAll, describe, expect, onTestFinished, test } from 'vitest';
import { registriesFor } from '../../src/disk/registries.ts';
import { capture, fixturePath, writeFixture } from '../../src/workspace/fixtures.ts';
import { startServer } from '../support/server.js';
import { openWorkspace, servicesOn } from '../support/services.js';

const services = servicesOn((await registriesFor()).url);
afterAll(() => services.boot.stop());

const LISTS = ['phantom', 'unconsumed', 'alwaysNull', 'mismatched'];
const paths = (report) =>
  Object.fromEntries(
    LISTS.filter((list) => report[list].length).map((list) => [list, report[list].map(({ path }) => path)]),
  );
const compare = (code, samples, more) =>
  openWorkspace(services).value('check_contract', { code, type: 'T', samples, ...more });

const ORDERS = [
  { id: 1, note: null, extra: true, buyer: { name: 'a' }, items: [{ sku: 'x', price: 1 }] },
  { id: 2, note: null, buyer: { name: 'b', vip: true }, items: [{ sku: 'y', price: '2' }] },
];
const FOUND = {
  phantom: ['buyer.email'],
  unconsumed: ['extra', 'buyer.vip'],
  alwaysNull: ['note'],
  mismatched: ['items.price'],
};

test('finds all four, through objects and arrays', async () => {
  const code =
    'interface T { id: number; note: string | null; buyer: { name: string; email: string }; items: { sku: string; price: number }[] }';
  const report = await compare(code, ORDERS);
  expect(paths(report)).toEqual(FOUND);
  expect(report).toMatchObject({
    verdict: 'refuted',
    sampleCount: 2,
    mismatched: [{ expected: 'number', got: 'string "2"', sample: 2 }],
  });
  expect(report.alwaysNull[0]).toMatchObject({ count: 2, note: expect.stringContaining('thin') });
});

test.each(['zod@3.23.8', 'zod@4.1.5'])('a schema of %s gives the same, and may coerce', async (spec) => {
  const code = `import { z } from "npm:${spec}";
    const T = z.object({ id: z.coerce.string(), note: z.string().nullable(), buyer: z.object({ name: z.string(), email: z.string() }),
      items: z.array(z.object({ sku: z.string().transform((sku) => sku.length), price: z.number() })) });`;
  expect(paths(await compare(code, ORDERS))).toEqual(FOUND);
});

test.each([
  [
    'a discriminated union',
    'type T = { kind: "a"; x: number } | { kind: "b"; y: string }',
    [
      { kind: 'a', x: 1 },
      { kind: 'b', y: 2 },
    ],
    { mismatched: ['y'] },
  ],
  [
    'a variant never seen',
    'type T = { kind: "a" } | { kind: "b"; y: string }',
    [{ kind: 'a' }],
    { phantom: ['y'] },
  ],
  [
    'a recursive type',
    'interface T { name: string; kids: T[] }',
    [{ name: 'a', kids: [{ name: 'b', kids: [], age: 1 }] }],
    { unconsumed: ['age'] },
  ],
  [
    'a record',
    'type T = Record<string, { n: number; gone: 1 }>',
    [{ eur: { n: 1 } }],
    { phantom: ['*.gone'] },
  ],
  [
    'a field that is sometimes absent',
    'type T = { a: 1; b?: 1 }',
    [{ a: 1, b: 1 }, {}],
    { mismatched: ['a'] },
  ],
  ['a Date, which JSON cannot hold', 'type T = { at: Date }', [{ at: '2024-01-01' }], { mismatched: ['at'] }],
  ['a tuple', 'type T = { at: [number, number] }', [{ at: [1, 2, 3] }], { mismatched: ['at'] }],
  ['a pasted list of samples', 'type T = { ok: boolean }', '[{"ok": true}, {"ok": false}]', {}],
  ['a list that is one sample', 'type T = { ok: boolean }[]', [{ ok: true }], {}],
  [
    'names that every object has',
    'type T = { constructor: string }',
    [{ toString: 1 }],
    { phantom: ['constructor'], unconsumed: ['toString'] },
  ],
])('%s', async (_name, code, samples, expected) =>
  expect(paths(await compare(code, samples))).toEqual(expected),
);

test('fifty nulls are no longer thin evidence', async () => {
  expect((await compare('type T = { a: null }', Array(50).fill({ a: null }))).alwaysNull).toEqual([
    { path: 'a', count: 50 },
  ]);
});

test('the allow-list takes reasons', async () => {
  const report = await compare('type T = { a: 1 }', [{ a: 1, b: 2 }], { allow: { b: 'Debug only' } });
  expect(report).toMatchObject({
    verdict: 'verified',
    unconsumed: [],
    allowed: [{ path: 'b', reason: 'Debug only' }],
  });
  await expect(compare('type T = { a: 1 }', [{ a: 1 }], { allow: { b: ' ' } })).rejects.toThrow(
    /needs a reason/,
  );
});

test('a type that cannot be resolved is refused, not passed', async () => {
  await expect(compare('type T = { a: Missing }', [{ a: 1 }])).rejects.toThrow(/Missing/);
  await expect(compare('type U = 1', [1])).rejects.toThrow(/INVALID_INPUT/);
});

describe('fixtures', () => {
  const contract = { code: 'type T = { id: number }', type: 'T', fixtures: ['users'] };
  const entry = (url, body = {}) => ({
    startedDateTime: '2020-01-01T01:00:00+01:00',
    request: { method: 'GET', url, headers: [{ name: 'Authorization', value: 'SECRET' }] },
    response: {
      status: 200,
      content: { encoding: 'base64', text: Buffer.from(JSON.stringify(body)).toString('base64') },
    },
  });
  const har = JSON.stringify({
    log: {
      entries: [
        entry('https://me:SECRET@api.test/users/1?api_key=SECRET&page=2', {
          id: 1,
          accessToken: 'SECRET',
          name: 'Zoë',
        }),
        entry('https://api.test/users/2', { id: 2 }),
        entry('https://api.test/health', { up: true }),
      ],
    },
  });

  test('a HAR gives source, time and status, and no credential', async () => {
    const { value, call } = openWorkspace(services);
    expect((await call('save_fixture', { name: 'users', samples: har })).message).toContain('2 endpoints');
    const { path, sampleCount } = await value('save_fixture', {
      name: 'users',
      samples: har,
      match: '/users',
    });
    const { content } = await value('read_file', { path });
    expect(sampleCount).toBe(2);
    expect(content).not.toContain('SECRET');
    expect(JSON.parse(content)).toMatchObject({
      source: 'https://api.test/users/1?page=2',
      capturedAt: '2020-01-01T00:00:00.000Z',
      status: 200,
      samples: [{ name: 'Zoë' }, {}],
    });
    expect((await value('check_contract', contract)).notes[0]).toMatch(/days old/);
  });

  test('odd entries in a HAR are counted, and endpoints are never merged', async () => {
    const { value, call } = openWorkspace(services);
    const good = entry('https://api.test/users?api_key=SECRET', { id: 1 });
    const entries = [
      good,
      { ...good, response: { status: '200', content: { mimeType: 'application/json', text: null } } },
      { ...good, response: { status: 200, content: { text: '{"id": "x", "na' } } },
      { ...good, request: { ...good.request, method: 'POST' } },
    ];
    const input = { name: 'users', samples: JSON.stringify({ log: { entries } }) };
    expect((await call('save_fixture', { ...input, match: '/users' })).message).toContain('2 endpoints');
    const saved = await value('save_fixture', { ...input, match: 'GET /users' });
    expect(saved).toMatchObject({ sampleCount: 1, note: expect.stringMatching(/^2 of/) });
    expect((await value('read_file', { path: saved.path })).content).not.toContain('SECRET');
  });

  test('a currency that is called a token is no credential', async () => {
    const { value } = openWorkspace(services);
    const saved = await value('save_fixture', { name: 'users', samples: '{"token":"USDC"}' });
    const report = await value('check_contract', { ...contract, code: "type T = { token: 'USDC' | 'ETH' }" });
    expect([saved.redacted, report.verdict]).toEqual([undefined, 'verified']);
  });

  test.each([
    ['a type', "type T = { accessToken: 'first-one' | 'other' }", 'unverified'],
    [
      'a schema',
      'import { z } from "npm:zod@4.1.5";\nconst T = z.object({ accessToken: z.uuid() });',
      'unverified',
    ],
    ['a type that takes any text', 'type T = { accessToken: string }', 'verified'],
    ['a type that takes no text', 'type T = { accessToken: number }', 'refuted'],
  ])(
    'what saving redacted is told, and is held against %s only as far as it is known',
    async (_name, code, verdict) => {
      const { value } = openWorkspace(services);
      const saved = await value('save_fixture', { name: 'users', samples: [{ accessToken: 'first-one' }] });
      const report = await value('check_contract', { ...contract, code });
      expect([saved.redacted, report.verdict]).toEqual([['accessToken'], verdict]);
      expect(/redacted/.test(report.notes.join())).toBe(verdict === 'unverified');
    },
  );

  test.each([
    ['JSON', (body) => body],
    [
      'a HAR',
      (body) =>
        har.replace(
          /"entries":.*/,
          `"entries":[${JSON.stringify({ ...entry('https://api.test/'), response: { status: 200, content: { text: body } } })}]}}`,
        ),
    ],
  ])('numbers from %s are saved as they were written', async (_name, wrap) => {
    const body =
      '{"id":1234567890123456789,"rate":1.10,"huge":1e400,"text":"1.10","token":98765432109876543210}';
    const { value } = openWorkspace(services);
    const { path } = await value('save_fixture', { name: 'users', samples: wrap(body) });
    expect((await value('read_file', { path })).content).toContain(body);
  });

  test.each([
    ['./main.ts', 'fixtures/main.ts.json'],
    ['GET /orders', 'fixtures/GET-orders.json'],
    ['fixtures/users.json', 'fixtures/users.json'],
    ['users.har', 'fixtures/users.json'],
  ])('one named %s is saved as %s, and replaces no code', async (name, path) => {
    const { value } = openWorkspace(services);
    await value('write_file', { path: 'main.ts', content: 'mine' });
    expect((await value('save_fixture', { name, samples: [{ id: 1 }] })).path).toBe(path);
    expect((await value('check_contract', { ...contract, fixtures: [name] })).verdict).toBe('verified');
    expect((await value('read_file', { path: 'main.ts' })).content).toBe('mine');
  });

  test('a data file is not replaced by a fixture', async () => {
    const { value, call } = openWorkspace(services);
    await value('write_file', { path: 'data/users.json', content: '[1]' });
    expect((await call('save_fixture', { name: 'data/users.json', samples: [1] })).message).toContain(
      'is not a fixture',
    );
  });

  test('nothing that the agent wrote is evidence', async () => {
    const { value } = openWorkspace(services);
    const byAgent = { byAgent: true };
    const forged = {
      fixture: 1,
      source: 'https://api.test',
      capturedAt: new Date().toISOString(),
      byAgent: false,
      samples: [{ id: 1 }],
    };
    const notEvidence = {
      verdict: 'unverified',
      sampleCount: 0,
      notes: [expect.stringContaining('not evidence')],
    };
    await value('save_fixture', { name: 'users', samples: [{ id: 1 }] }, byAgent);
    expect(await value('check_contract', contract)).toMatchObject(notEvidence);
    await value('write_file', { path: 'fixtures/users.json', content: JSON.stringify(forged) }, byAgent);
    expect(await value('check_contract', contract)).toMatchObject(notEvidence);
    expect(
      await value('check_contract', { ...contract, fixtures: [], samples: [{ id: 1 }] }, byAgent),
    ).toMatchObject(notEvidence);
  });

  test('doctor captures again, and keeps the old samples when it cannot', async () => {
    let body = '{"id":1}';
    const api = await startServer((_request, response) => response.writeHead(body ? 200 : 503).end(body));
    onTestFinished(api.close);
    const { value, workspace } = openWorkspace(services);
    for (const [name, address] of Object.entries({ users: '/users', keyed: '/keyed?token=SECRET' }))
      writeFixture(workspace, fixturePath(name), await capture(workspace, api.url + address));
    await value('write_file', { path: 'types.ts', content: 'export type T = { id: number };' });
    await value('check_contract', { path: 'types.ts', type: 'T', fixtures: ['users'], save: true });
    expect((await value('doctor')).verdict).toBe('verified');

    body = '{"uuid":"a"}';
    await value('write_file', { path: 'main.ts', content: '[].sum();' });
    expect(await value('doctor')).toMatchObject({
      verdict: 'refuted',
      contracts: [{ verdict: 'refuted', message: 'phantom: id. unconsumed: uuid.' }],
      snippets: [{ path: 'main.ts', verdict: 'refuted' }, { verdict: 'verified' }],
    });

    body = '';
    expect((await value('doctor')).fixtures[0].message).toContain('HTTP 503');
    expect((await value('read_file', { path: 'fixtures/users.json' })).content).toContain('uuid');
    expect(api.requests.filter(({ url }) => url.startsWith('/keyed'))).toHaveLength(1);
  });
});
