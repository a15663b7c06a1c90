import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { serve } from '../../src/cli/serve.ts';
import { indexConfigFor } from '../../src/disk/python/index-config.ts';
import { indexesOf } from '../../src/disk/python/indexes.ts';
import { registriesOf } from '../../src/disk/registries.ts';
import { emptyEnvironment, pinOf } from '../../src/python/environment.ts';
import { pythonPackagesFrom, startIndex } from '../support/wheels.js';

const top = mkdtempSync(join(tmpdir(), 'touchstone-'));
afterAll(() => rmSync(top, { recursive: true }));

describe('the configuration', () => {
  const at = (name) => `https://${name}.example.test/simple`;

  function configOf(files, env = {}) {
    const home = mkdtempSync(join(top, 'home-'));
    for (const [path, text] of Object.entries({ 'shop/main.py': '', ...files })) {
      mkdirSync(dirname(join(home, path)), { recursive: true });
      writeFileSync(join(home, path), text);
    }
    return indexConfigFor(join(home, 'shop'), { XDG_CONFIG_DIRS: home, ...env }, home);
  }

  const PIP = {
    '.config/pip/pip.conf': `[global]\n# Ours\nindex_url: ${at('main')}\nextra-index-url =\n  ${at('one')}\n  file:///wheels\n  ${at('two')}\n`,
  };

  test("pip's file is read, and its variables outrank it", () => {
    expect(configOf(PIP)).toMatchObject({ urls: ['one', 'two', 'main'].map(at), merges: true });
    expect(configOf(PIP, { PIP_INDEX_URL: at('other') }).urls.at(-1)).toBe(at('other'));
  });

  test("uv's indexes outrank pip's, with credentials from variables and packages that are tied to one", () => {
    const pyproject = `[tool.uv]
index = [{ name = "own", url = "${at('own')}" }, { name = "gpu", url = "${at('gpu')}", explicit = true }]
sources = { Hot_Pot = { index = "gpu" }, till = { workspace = true } }`;
    const env = { UV_DEFAULT_INDEX: at('mirror'), UV_INDEX_OWN_USERNAME: 'me', UV_INDEX_OWN_PASSWORD: 'a/b' };
    expect(configOf({ ...PIP, 'shop/pyproject.toml': pyproject }, env)).toMatchObject({
      urls: [at('me:a%2Fb@own'), at('mirror')],
      merges: false,
      assigned: new Map([['hot-pot', at('gpu')]]),
      local: ['till'],
    });
  });

  test('a broken file is named, and not quoted', () => {
    expect(() => configOf({ 'shop/uv.toml': 'index-url = secret' })).toThrow(
      /^(?!.*secret).*uv\.toml cannot be read/,
    );
  });
});

describe('the relay', async () => {
  const files = await startIndex([{ name: 'pot', version: '1' }]);
  const listed = { url: `${files.url}/files/pot-1-py3-none-any.whl` };
  const own = await startIndex([{ name: 'pot', version: '1', listed }], { html: true });
  const open = await startIndex(['pot', 'cup', 'till'].map((name) => ({ name, version: '2' })));
  const urls = [own.simple.replace('//', '//me:secret@'), open.simple];
  const app = await serve({
    folder: top,
    port: 0,
    upstream: registriesOf({ registry: open.url }),
    loadIndexes: () => indexesOf({ urls, local: ['till'] }),
  });
  afterAll(() => [files, own, open, app].forEach((each) => each.close()));

  /** Sends the path as it is written, which `fetch` would not. */
  const send = (path, options) =>
    new Promise((resolve) =>
      request(app.url, { path: `/python-index/${path}`, ...options }, (answer) =>
        resolve(answer.resume()),
      ).end(),
    );

  test('serves the first index that has a name, and keeps its credentials to it', async () => {
    const { pythonIndex } = await (await fetch(`${app.url}/config.json`)).json();
    const { lock } = await pythonPackagesFrom(app.url + pythonIndex).install({
      lock: emptyEnvironment().lock,
      add: ['pot', 'cup'],
    });
    expect(lock.wheels.map(pinOf)).toEqual(['cup==2', 'pot==1']);
    const authorized = ({ requests }) => [...new Set(requests.map(({ headers }) => headers.authorization))];
    expect([own, files, open].map(authorized)).toEqual([
      [`Basic ${btoa('me:secret')}`],
      [undefined],
      [undefined],
    ]);
    expect(await (await fetch(`${app.url}${pythonIndex}pot/`)).text()).not.toMatch(/secret|127\.0/);
  });

  test.each([
    [405, 'pot/', { method: 'PUT' }],
    [400, '../private/'],
    [400, 'pot/../../files/cup-2-py3-none-any.whl'],
    [404, 'pot/%2e%2e%2fcup-2-py3-none-any.whl'],
    [404, 'pot/cup-2-py3-none-any.whl'],
    [403, 'till/'],
    [403, 'pot/', { headers: { origin: 'https://elsewhere.test' } }],
  ])('answers %i to %s %j', async (status, path, options) => {
    const before = open.requests.length;
    expect((await send(path, options)).statusCode).toBe(status);
    expect(open.requests).toHaveLength(before);
  });

  test.each([
    [429, 429],
    [401, 403],
    [200, 502],
  ])('a private index that answers %i is not passed over for the next', async (status, relayed) => {
    own.fault = (_request, response) =>
      response.writeHead(status, { 'retry-after': '7' }).end('<p>Sorry</p>');
    const { statusCode, headers } = await send('cup/');
    expect(statusCode).toBe(relayed);
    if (status === 429) expect(headers['retry-after']).toBe('7');
  });
});
