import fc from 'fast-check';
import semver from 'semver';
import { expect, test } from 'vitest';
import { earlierTree } from '../../src/packages/earlier-tree.ts';
import { emptyLockfile } from '../../src/packages/lockfile.ts';
import { OverrideRule } from '../../src/packages/override-rule.ts';
import { resolveTree } from '../../src/packages/resolve-tree.ts';
import { evict } from '../../src/packages/store.ts';
import { openWorkspace, servicesOn } from '../support/services.js';

const NAMES = ['a', 'b', 'c', 'd', 'e'];
const VERSIONS = ['1.0.0', '1.1.0', '2.0.0', '3.0.0'];
const ranges = fc.dictionary(
  fc.constantFrom(...NAMES),
  fc.constantFrom('^1.0.0', '~1.0.0', '^2', '>=2', '*', '3.0.0'),
  { maxKeys: 3 },
);

test("the resolver's tree satisfies every range, as Node looks packages up", async () => {
  const releases = fc.array(ranges, { minLength: 20, maxLength: 20 });
  const property = fc.asyncProperty(releases, ranges, async (dependencies, wanted) => {
    async function pick(name, range) {
      const version = semver.maxSatisfying(VERSIONS, range);
      const own = dependencies[NAMES.indexOf(name) * VERSIONS.length + VERSIONS.indexOf(version)];
      // A package needs only those after it, because npm too has no layout for some cycles.
      const needed = Object.entries(own).filter(([other]) => other > name);
      return { name, version, integrity: name + version, dependencies: Object.fromEntries(needed) };
    }
    const roots = Object.entries(wanted).map(([name, range]) => ({ alias: name, name, range, kind: 'prod' }));
    const { root } = await resolveTree(roots, {
      pick,
      pickPinned: async () => undefined,
      overrides: new OverrideRule(),
      earlier: earlierTree(emptyLockfile()),
    });
    const placed = new Map([...root.reachable()].map(({ path, manifest }) => [path, manifest]));
    const lookUp = (from, name) =>
      placed.get(`${from}${from && '/'}node_modules/${name}`) ??
      (from && lookUp(from.replace(/\/?node_modules\/\w+$/, ''), name));
    for (const [path, { dependencies: needed }] of [['', { dependencies: wanted }], ...placed])
      for (const [name, range] of Object.entries(needed))
        expect(semver.satisfies(lookUp(path, name).version, range)).toBe(true);
  });
  await fc.assert(property, { seed: 8, numRuns: 300 });
});

test('a type fits the data that it was made from, and a field added to it is a phantom', async () => {
  const { value } = openWorkspace(servicesOn('http://127.0.0.1:0'));
  const key = fc.stringMatching(/^[a-f]{1,3}$/);
  const { object } = fc.letrec((tie) => ({
    object: fc.dictionary(key, tie('value'), { minKeys: 1, maxKeys: 4, noNullPrototype: true }),
    value: fc.oneof(
      { maxDepth: 3 },
      fc.integer(),
      fc.string(),
      fc.boolean(),
      tie('object'),
      fc.array(tie('value'), { minLength: 1, maxLength: 1 }),
    ),
  }));
  const typeOf = (data) =>
    Array.isArray(data)
      ? `(${typeOf(data[0])})[]`
      : typeof data === 'object'
        ? `{ ${Object.entries(data).map(([name, each]) => `${name}: ${typeOf(each)}`)} }`
        : typeof data;
  const property = fc.asyncProperty(object, async (sample) => {
    const report = await value('check_contract', {
      code: `type T = ${typeOf({ ...sample, invented: 1 })}`,
      type: 'T',
      samples: [{ ...sample, more: 1 }],
    });
    expect(report).toMatchObject({
      phantom: [{ path: 'invented' }],
      unconsumed: [{ path: 'more' }],
      mismatched: [],
      alwaysNull: [],
    });
  });
  await fc.assert(property, { seed: 8, numRuns: 40 });
});

test('the cache evicts what was used longest ago, until it fits', () => {
  const ledger = new Map(Object.entries({ first: 40, second: 40, third: 10 }));
  expect(evict(ledger, new Map(Object.entries({ first: 40, fourth: 30 })), 100)).toEqual(['second']);
  expect([...ledger.keys()]).toEqual(['third', 'first', 'fourth']);
});
