import { z } from 'zod';
import { LIMITS } from '../core/limits.ts';
import {
  emptyEnvironment,
  nameInRequirement,
  pinOf,
  type Environment,
  type EnvironmentRequest,
  type PythonLock,
} from '../python/environment.ts';

/** A link, a project or an example names no wheels. Until it is installed, it has only the versions that it expects. */
export type WantedLock = PythonLock & { pins?: string[] };

const specs = z.array(z.string().max(5000)).max(LIMITS.packagesInTree);
const wheel = z.object({
  name: z.string(),
  version: z.string(),
  filename: z.string(),
  sha256: z.string(),
  stubsFor: z.string().optional(),
});

/** As sessions and links keep it. */
export const wantedLock = z.object({
  requirements: specs,
  wheels: z.array(wheel).max(LIMITS.packagesInTree).default([]),
  pins: specs.optional(),
}) satisfies z.ZodType<WantedLock>;

export const awaitingInstall = (lock: WantedLock): Environment => ({ ...emptyEnvironment(), lock });

/** What the installer is asked for a change to `lock`. */
export function requestFor(
  { pins, ...lock }: WantedLock,
  change: Partial<EnvironmentRequest>,
): EnvironmentRequest {
  if (lock.wheels.length) return { lock, ...change };
  const changed = [...(change.add ?? []), ...(change.remove ?? [])].map(nameInRequirement);
  const waiting = lock.requirements.filter((each) => !changed.includes(nameInRequirement(each)));
  return {
    lock: emptyEnvironment().lock,
    pins,
    dispensable: waiting,
    ...change,
    add: [...waiting, ...(change.add ?? [])],
  };
}

/** Every package at its exact version, as `name==version`. Stubs are left out, since no program needs them. */
export const pinsOf = ({ wheels, pins = [] }: WantedLock) =>
  wheels.length ? wheels.filter(({ stubsFor }) => !stubsFor).map(pinOf) : pins;

/** What was asked for comes first, with its extras, so that pip adds whatever only another platform needs. */
export function requirementsText(lock: WantedLock) {
  const pins = new Map(pinsOf(lock).map((pin) => [nameInRequirement(pin), pin]));
  const asked = lock.requirements.map((requirement) => {
    const [extras = ''] = /\[.*?\]/.exec(requirement) ?? [];
    return pins.get(nameInRequirement(requirement))?.replace('==', `${extras}==`) ?? requirement;
  });
  for (const requirement of lock.requirements) pins.delete(nameInRequirement(requirement));
  return [...asked, ...(pins.size ? ['', '# What those depend on.', ...pins.values()] : []), ''].join('\n');
}
