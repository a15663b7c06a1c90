import semver from 'semver';
import { Failure } from '../core/failure.ts';
import type { Manifest } from './manifest.ts';
import type { OverrideRule } from './override-rule.ts';
import { parseDependency, printRange, type Spec } from './spec.ts';
import type { Edge } from './tree.ts';

export type Wanted = Omit<Edge, 'from'>;

export const neededBy = (id: string, error: unknown) =>
  error instanceof Failure
    ? new Failure(error.code, `A dependency of ${id} failed. ${error.message}`)
    : error;

/** A `$name` is the range that the workspace has for `name`, or else the one that the dependent itself has. */
export function dereference(replacement: string, direct: Spec[], dependent?: Manifest) {
  if (!replacement.startsWith('$')) return replacement;
  const name = replacement.slice(1);
  const spec = direct.find(({ alias }) => alias === name);
  if (spec) return printRange(spec);
  const own = {
    ...dependent?.peerDependencies,
    ...dependent?.dependencies,
    ...dependent?.optionalDependencies,
  };
  if (Object.hasOwn(own, name)) return own[name]!;
  throw new Failure(
    'INVALID_INPUT',
    `The overrides refer to ${replacement}, but ${name} is not a dependency. npm refuses this too. Install ${name}.`,
  );
}

/** What a package needs once the overrides under `above` are applied, in the order in which npm places them. */
export function dependenciesOf(
  manifest: Manifest,
  above: OverrideRule,
  direct: Spec[],
  legacyPeerDeps = false,
): Wanted[] {
  const wanted = new Map<string, Wanted>();
  const add = (ranges: Record<string, string> | undefined, kindOf: (alias: string) => Edge['kind']) => {
    for (const [alias, range] of Object.entries(ranges ?? {})) {
      const kind = kindOf(alias);
      try {
        // The override comes first, because it may replace a Git source that could not be installed.
        const { rule, replacement } = above.forDependency(alias, range);
        const spec = parseDependency(alias, replacement ? dereference(replacement, direct, manifest) : range);
        const mayStay = replacement && rule.keyRange !== '*' && semver.validRange(range);
        wanted.set(alias, {
          ...spec,
          kind,
          rule,
          ...(mayStay && { spared: { range, except: rule.keyRange } }),
        });
      } catch (error) {
        if (!kind.startsWith('optional')) throw neededBy(`${manifest.name}@${manifest.version}`, error);
      }
    }
  };
  if (!legacyPeerDeps)
    add(manifest.peerDependencies, (alias) =>
      manifest.peerDependenciesMeta?.[alias]?.optional ? 'optional-peer' : 'peer',
    );
  add(manifest.dependencies, () => 'prod');
  add(manifest.optionalDependencies, () => 'optional');
  return [...wanted.values()].sort((a, b) => a.alias.localeCompare(b.alias, 'en'));
}
