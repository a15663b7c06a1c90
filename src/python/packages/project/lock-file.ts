import { z } from 'zod';
import { normalizedName } from '../../environment.ts';
import { readRequirement, wantedHere } from '../syntax/requirement.ts';
import { notFromIndex, requirementAt, withMarker, type PythonProjectNeeds } from './found.ts';

const edges = z.array(
  z.object({ name: z.string(), extra: z.array(z.string()).optional(), marker: z.string().optional() }),
);

/** uv.lock. Poetry's lock names its packages and their versions in the same way. */
export const lockSchema = z.object({
  package: z
    .array(
      z.object({
        name: z.string(),
        version: z.string().optional(),
        source: z.record(z.string(), z.unknown()).optional(),
        'resolution-markers': z.array(z.string()).optional(),
        optional: z.boolean().optional(),
        dependencies: edges.optional().catch(undefined),
        'dev-dependencies': z.record(z.string(), edges).optional().catch(undefined),
      }),
    )
    .default([]),
});
type Locked = z.infer<typeof lockSchema>['package'][number];

const isFromIndex = ({ source }: Locked) => !source || 'registry' in source || source.type === 'legacy';
const isMember = ({ source = {} }: Locked) => 'editable' in source || 'virtual' in source;

/** A lock may hold a version for each Python or system. These are ours. */
export function pinsIn(packages: Locked[]) {
  const all = packages
    .filter(isFromIndex)
    .flatMap(({ name, version, 'resolution-markers': markers = [] }) => {
      const pins = markers.length
        ? markers.map((marker) => `${name}==${version}; ${marker}`)
        : [`${name}==${version}`];
      return pins.flatMap((pin) => readRequirement(pin) ?? []);
    });
  return wantedHere(all).map(({ name, specifier }) => `${name}==${specifier[0]!.version}`);
}

/** Adds what the lock says that its projects need, for when no pyproject.toml says it. */
export function readMembers(path: string, packages: Locked[], found: PythonProjectNeeds) {
  // Poetry's lock does not say which packages were asked for, so all are, but for those of its extras.
  if (!packages.some(isMember)) {
    const wanted = packages.filter(({ optional }) => !optional);
    for (const { name } of wanted.filter((each) => !isFromIndex(each)))
      found.warnings.push(notFromIndex(path, name));
    found.requirements.push(...pinsIn(wanted));
  }
  const needs = packages
    .filter(isMember)
    .flatMap((member) => [...(member.dependencies ?? []), ...(member['dev-dependencies']?.dev ?? [])]);
  for (const { name, extra, marker } of needs) {
    const target = packages.find((each) => normalizedName(each.name) === normalizedName(name));
    if (target && isMember(target)) continue;
    if (target && !isFromIndex(target)) {
      found.warnings.push(notFromIndex(path, name));
      continue;
    }
    const requirement = requirementAt(
      path,
      `${name}[${extra?.join(',') ?? ''}];${marker ?? ''}`,
      found.warnings,
    );
    if (requirement) found.requirements.push(withMarker(requirement));
  }
}
