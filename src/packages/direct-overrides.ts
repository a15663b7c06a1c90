import semver from 'semver';
import { Failure } from '../core/failure.ts';
import { dereference } from './dependencies.ts';
import type { OverrideRule } from './override-rule.ts';
import { fits, isTag } from './pick-version.ts';
import { parseDependency, printRange, printSpec, type Spec } from './spec.ts';

/** What the overrides put in place of a dependency of the workspace itself. */
export function overriddenDirectly(top: OverrideRule, spec: Spec, direct: Spec[]) {
  const { replacement } = top.forDependency(spec.alias, printRange(spec));
  return replacement ? parseDependency(spec.alias, dereference(replacement, direct)) : spec;
}

/**
 * The spec to install for a direct dependency. npm refuses one that is not spelled exactly as its override is.
 * We also take a bare name, and an exact version that the override allows, since that is how a workspace holds a range.
 */
export function heldToOverrides(top: OverrideRule, spec: Spec, direct: Spec[]) {
  const instead = overriddenDirectly(top, spec, direct);
  if (printSpec(instead) === printSpec(spec)) return spec;
  // An override with a range in its key may well be about other versions than the one that a bare name gets.
  const isForAll = top.forDependency(spec.alias, '*').rule.keyRange === '*';
  if (spec.range === '*' || (isTag(spec.range) && !isForAll)) return isForAll ? instead : spec;
  if (instead.name === spec.name && semver.valid(spec.range) && fits(spec.range, instead.range)) return spec;
  throw new Failure(
    'INVALID_INPUT',
    `The override ${printSpec(instead)} conflicts with the direct dependency ${printSpec(spec)}. npm refuses this too (EOVERRIDE). Install ${printSpec(instead)}, or change the overrides in the project's package.json.`,
  );
}
