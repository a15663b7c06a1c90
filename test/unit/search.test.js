import { createHash } from 'node:crypto';
import { afterAll, expect, test, vi } from 'vitest';
import { serve } from '../../src/cli/serve.ts';
import { registriesOf } from '../../src/disk/registries.ts';
import { createEmbedder } from '../../src/symbols/search/embedder.ts';
import { createMeaning } from '../../src/symbols/search/meaning.ts';
import { MODEL_FILES, modelFilesAt } from '../../src/symbols/search/model-files.ts';
import { DIMENSIONS } from '../../src/symbols/search/vectors.ts';
import { TOOLS_OF } from '../../src/workspace/languages.ts';
import { PANTRY } from '../support/pantry.js';
import { startRegistry } from '../support/registry.js';
import { RELEASES } from '../support/releases.js';
import { startServer } from '../support/server.js';
import { openWorkspace, servicesOn } from '../support/services.js';

const registry = await startRegistry([...RELEASES, PANTRY]);
const services = servicesOn(registry.url);
afterAll(() => (registry.close(), services.boot.stop()));

async function openWith(overrides) {
  const opened = openWorkspace({ ...services, ...overrides });
  await opened.value('install', { packages: ['pantry', 'ladle'] });
  const search = (query, rest) => opened.value('list_symbols', { module: 'pantry', query, ...rest });
  return { ...opened, search };
}

function memoryStore() {
  const kept = new Map();
  return { kept, get: async (key) => kept.get(key), set: async (key, value) => void kept.set(key, value) };
}

/** Stands in for the model. It knows that ice has to do with freezing, and nothing else. */
const standInEncoder = () =>
  vi.fn(async (text) => new Float32Array(DIMENSIONS).with(/\b(ice|freeze)\b/.test(text) ? 0 : 1, 1));
const meaningOf = (load, { store = memoryStore(), now = Date.now, waitMs } = {}) =>
  createMeaning(createEmbedder(load, store), now, waitMs);

const { search, value, workspace } = await openWith();

test.each([
  ['a doc comment', 'split a dish into servings', { name: 'portion' }],
  ['the README', 'mass in grams', { name: 'weigh' }],
  ['a comment that only the script has', 'make cabbage sour', { name: 'ferment' }],
  ['a member', 'throw away old food', { name: 'Shelf.purge' }],
  ['a subpath', 'keep the leftovers', { name: 'freeze', module: 'pantry/cold' }],
])('plain words find a name through %s', async (_where, query, expected) => {
  const { symbols, searchedBy } = await search(query);
  expect([symbols[0], searchedBy]).toMatchObject([expected, 'words']);
  const described = await value('describe_symbol', {
    module: symbols[0].module ?? 'pantry',
    symbol: symbols[0].name,
  });
  expect(described.name).toBe(expected.name);
});

test('words that match nothing find nothing', async () =>
  expect(await search('quantum xylophone')).toMatchObject({ total: 0, symbols: [] }));

test('a package without types is searched through the names that it really has', async () =>
  expect(await search('scoop some soup', { module: 'ladle' })).toMatchObject({
    source: 'runtime',
    symbols: [{ name: 'default.scoopSoup' }],
  }));

test('a file of the workspace is searched as it is now', async () => {
  for (const name of ['tea', 'coffee']) {
    await value('write_file', { path: 'menu.ts', content: `/** A hot drink. */\nexport const ${name} = 1;` });
    expect((await search('hot drink', { module: './menu.ts' })).symbols).toMatchObject([{ name }]);
  }
});

test("the agent's briefing leads with what a search finds", async () =>
  expect((await TOOLS_OF.typescript.outline(workspace, 'pantry', 'make cabbage sour')).leading).toBe(
    'ferment',
  ));

test('without the search library, names and summaries are still searched', async () => {
  const { search } = await openWith({
    compiler: { ...services.compiler, candidates: async () => undefined },
  });
  expect(await search('equal servings')).toMatchObject({
    searchedBy: 'names',
    symbols: [{ name: 'portion' }],
  });
});

test('the model finds what shares no word with the query, and is not loaded for a name', async () => {
  const load = vi.fn(async () => standInEncoder());
  const { search } = await openWith({ meaning: meaningOf(load) });
  expect((await search('weigh')).symbols[0].name).toBe('weigh');
  expect(load).not.toHaveBeenCalled();
  expect(await search('some ice')).toMatchObject({ searchedBy: 'meaning', symbols: [{ name: 'freeze' }] });
});

test('a passage is embedded once, also across a restart', async () => {
  const [store, embed] = [memoryStore(), standInEncoder()];
  const compare = () => meaningOf(async () => embed, { store }).compare('pantry', 'ice', ['freeze', 'weigh']);
  expect([await compare(), await compare()]).toEqual([{ likenesses: [1, 0] }, { likenesses: [1, 0] }]);
  expect(embed.mock.calls.filter(([text]) => text === 'freeze')).toHaveLength(1);
});

test('a model that fails leaves the search by words, and is tried again a minute later', async () => {
  let time = 0;
  const load = vi.fn(async () => standInEncoder()).mockRejectedValueOnce(new Error('HTTP 403'));
  const { search } = await openWith({ meaning: meaningOf(load, { now: () => time }) });
  const byWords = {
    searchedBy: 'words',
    note: expect.stringContaining('HTTP 403'),
    symbols: [{ name: 'weigh' }],
  };
  expect([await search('mass in grams'), await search('mass in grams')]).toMatchObject([byWords, byWords]);
  time = 60_000;
  expect((await search('mass in grams')).searchedBy).toBe('meaning');
});

test('a slow model is not waited for, and is used once it has come', async () => {
  let arrive;
  const download = new Promise((resolve) => (arrive = resolve));
  const { search } = await openWith({ meaning: meaningOf(() => download, { waitMs: 300 }) });
  expect(await search('mass in grams')).toMatchObject({
    searchedBy: 'words',
    note: expect.stringContaining('still loading'),
  });
  arrive(standInEncoder());
  await expect.poll(async () => (await search('some ice')).searchedBy, { timeout: 10_000 }).toBe('meaning');
});

test('only the pinned bytes are taken, from a server or from the cache', async ({ onTestFinished }) => {
  let body = 'forged!';
  const hub = await startServer((_request, response) => response.end(body));
  onTestFinished(hub.close);
  const file = { path: 'model', bytes: 7, sha256: createHash('sha256').update('weights').digest('hex') };
  const store = memoryStore();
  const read = async () => new TextDecoder().decode(await modelFilesAt(`${hub.url}/`, store, fetch)(file));
  await expect(read()).rejects.toThrow('pinned hash');
  body = 'far too much';
  await expect(read()).rejects.toThrow('too large');
  body = 'weights';
  expect([await read(), await read(), hub.requests.length]).toEqual(['weights', 'weights', 3]);
  [...store.kept.values()][0].archive.blob = new Blob(['damaged']);
  expect([await read(), hub.requests.length]).toEqual(['weights', 4]);
});

test("our server relays the model's files and no others", async ({ onTestFinished }) => {
  const modelFiles = async ({ path }) => Buffer.from(path);
  const app = await serve({
    folder: 'public',
    port: 0,
    upstream: registriesOf({ registry: registry.url }),
    modelFiles,
  });
  onTestFinished(app.close);
  const { searchModel } = await (await fetch(`${app.url}/config.json`)).json();
  const get = (path, options) => fetch(app.url + searchModel + path, options);
  const { path } = MODEL_FILES.weights;
  expect(await (await get(path)).text()).toBe(path);
  expect([(await get('README.md')).status, (await get(path, { method: 'PUT' })).status]).toEqual([404, 405]);
});
