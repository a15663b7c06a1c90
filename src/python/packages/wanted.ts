import { groupBy } from '../../core/group-by.ts';
import { nameInRequirement, type EnvironmentRequest } from '../environment.ts';
import {
  parseRequirement,
  printRequirement,
  readRequirement,
  wantedHere,
  type Requirement,
} from './syntax/requirement.ts';
import { exactVersionIn, printSpecifier } from './syntax/specifier.ts';

/** Several requirements of one name must all hold, as in a requirements file. */
const merged = (same: Requirement[]): Requirement => ({
  name: same[0]!.name,
  extras: [...new Set(same.flatMap(({ extras }) => extras))],
  specifier: [
    ...new Map(
      same.flatMap(({ specifier }) => specifier).map((clause) => [printSpecifier([clause]), clause]),
    ).values(),
  ],
});

const byName = (requirements: Requirement[]) =>
  [...groupBy(requirements, ({ name }) => name)].map(([name, same]) => [name, merged(same)] as const);

/** What the user wants once a request is taken into account. */
export function wantedBy({ lock, add = [], remove = [], pins = [], dispensable = [] }: EnvironmentRequest) {
  const [had, asked] = [lock.requirements.map(parseRequirement), add.map(parseRequirement)];
  const added = new Map(byName(wantedHere(asked)));
  const roots = new Map([...byName(wantedHere(had)), ...added]);
  for (const name of remove) roots.delete(nameInRequirement(name));
  return {
    roots: [...roots.values()],
    added: new Set(added.keys()),
    // One that was left out before stays in the lock's requirements, so that no other version comes in its place.
    dispensable: new Set([
      ...dispensable.map(nameInRequirement),
      ...had
        .map(({ name }) => name)
        .filter((name) => !added.has(name) && !lock.wheels.some((each) => each.name === name)),
    ]),
    pins: new Map(
      wantedHere(pins.flatMap((pin) => readRequirement(pin) ?? [])).flatMap(({ name, specifier }) => {
        const version = exactVersionIn(specifier);
        return version ? [[name, version] as const] : [];
      }),
    ),
    warnings: asked
      .filter(({ name }) => !added.has(name))
      .map((each) => `Left out ${printRequirement(each)}, which is only for ${each.marker!.text}.`),
  };
}
