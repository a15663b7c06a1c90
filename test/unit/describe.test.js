import { afterAll, expect, test } from 'vitest';
import { PANTRY } from '../support/pantry.js';
import { startRegistry } from '../support/registry.js';
import { openWorkspace, servicesOn } from '../support/services.js';

const registry = await startRegistry([PANTRY]);
const { value } = openWorkspace(servicesOn(registry.url));
await value('install', { packages: ['pantry'] });
afterAll(() => registry.close());

const describe = (symbol) => value('describe_symbol', { module: 'pantry', symbol });

const FIELDS = [
  'label: string',
  'kind: "fresh" | "tinned"',
  'fetch(day: string): void (in some branches) // Fetches it from the market.',
  'years: number (in some branches)',
  'open?(): void (in some branches)',
];

test('an option is described by the branches of a union that accept it', async () =>
  expect((await describe('stock')).parameters[0].options).toEqual(FIELDS));

test('so is a member of a union type, listed or by its path', async () => {
  expect((await describe('Supply')).members).toEqual(FIELDS);
  expect((await describe('Supply.fetch')).signatures).toEqual(['fetch(day: string): void']);
  expect((await describe('Supply.years')).signatures).toEqual(['years: number (in some branches)']);
});

test("an example comes from the README, and never from another thing's use of the name", async () => {
  expect(await describe('weigh')).toMatchObject({
    example: expect.stringContaining('weigh(JSON'),
    exampleFrom: 'README.md',
  });
  expect((await describe('parse')).example).toBeUndefined();
});
