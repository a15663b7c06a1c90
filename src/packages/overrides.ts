import { z } from 'zod';
import { Failure } from '../core/failure.ts';
import { clip } from '../core/text.ts';
import { isPackageName, splitAtVersion } from './spec.ts';

/** The `overrides` of a package.json. A key is `name`, `name@range`, or `.` for the package of the key above. */
export interface Overrides {
  [key: string]: string | Overrides;
}

export const overridesSchema: z.ZodType<Overrides> = z
  .record(
    z.string().refine((key) => key === '.' || isPackageName(splitAtVersion(key)[0])),
    z.lazy(() => z.union([z.string(), overridesSchema])),
  )
  .refine((overrides) => typeof overrides['.'] !== 'object');

/** `undefined` where there are none. */
export function parseOverrides(raw: unknown) {
  const { data, error } = overridesSchema.safeParse(raw ?? {});
  if (error)
    throw new Failure(
      'INVALID_INPUT',
      `The overrides are not as npm reads them, at "${clip(error.issues[0]!.path.join(' > '), 200)}". Each key must be a package, and each value a version or more overrides.`,
    );
  return Object.keys(data).length ? data : undefined;
}

/**
 * A workspace holds exact versions, so it forgets the range that a `$name` stands for. This writes that range in.
 * A reference stays where it ties a package of `direct` to itself, so that it follows a later change of version.
 */
export function withReferencesFilled(
  overrides: Overrides,
  direct: string[],
  rangeOf: (name: string) => string | undefined,
  owner?: string,
): Overrides {
  const entries = Object.entries(overrides).map(([key, value]) => {
    const name = key === '.' ? owner : splitAtVersion(key)[0];
    if (typeof value !== 'string') return [key, withReferencesFilled(value, direct, rangeOf, name)];
    const stays = !value.startsWith('$') || (value === `$${name}` && direct.includes(name!));
    return [key, stays ? value : (rangeOf(value.slice(1)) ?? value)];
  });
  return Object.fromEntries(entries);
}

/** The packages that `npm:` aliases put in the place of others. */
export const aliasedIn = (overrides: Overrides = {}): string[] =>
  Object.values(overrides).flatMap((value) => {
    if (typeof value !== 'string') return aliasedIn(value);
    return value.startsWith('npm:') ? splitAtVersion(value.slice(4))[0] : [];
  });
