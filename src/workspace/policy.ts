import { z } from 'zod';
import { Failure } from '../core/failure.ts';
import type { Installation } from '../packages/installer.ts';
import { BUILTIN_MODULES } from '../packages/node/builtin-names.ts';
import { aliasedIn } from '../packages/overrides.ts';
import type { Packages } from '../packages/service.ts';
import { parseSpec } from '../packages/spec.ts';
import {
  nameInRequirement,
  normalizedName,
  type Environment,
  type PythonPackages,
} from '../python/environment.ts';

const patterns = z.array(z.string().trim().min(1)).optional();
const rule = z.strictObject({ allow: patterns, deny: patterns });

/** Given when a workspace is made. No tool reads or changes it. */
export const policySchema = z.strictObject({ packages: rule.optional(), builtins: rule.optional() });
export type Policy = z.infer<typeof policySchema>;

/** A pattern is a name, or a beginning and `*`. */
const matches = (name: string, pattern: string) =>
  pattern.endsWith('*') ? name.startsWith(pattern.slice(0, -1)) : name === pattern;

const permits = ({ allow, deny }: z.infer<typeof rule>, isNamedBy: (pattern: string) => boolean) =>
  !deny?.some(isNamedBy) && (allow?.some(isNamedBy) ?? true);

export const permitsPackage = ({ packages = {} }: Policy, name: string) =>
  permits(packages, (pattern) => matches(name, pattern));

/** Unlike `allow`, `deny` holds for a package's dependencies too. */
export const deniesPackage = ({ packages }: Policy, name: string) =>
  packages?.deny?.some((pattern) => matches(name, pattern)) === true;

/** A rule for `fs` covers `fs/promises` too. */
export const deniedBuiltins = ({ builtins = {} }: Policy) =>
  BUILTIN_MODULES.map((name) => name.replace('node:', '')).filter(
    (name) =>
      !permits(builtins, (pattern) =>
        [name, name.split('/')[0]!].some((each) => matches(each, pattern.replace(/^node:/, ''))),
      ),
  );

const denied = (what: string) =>
  new Failure(
    'POLICY_DENIED',
    `This workspace's policy does not allow ${what}. Only the user can change the policy.`,
  );

/**
 * `allow` is about what is asked for, whose dependencies come with it. `deny` holds for the whole tree. Neither is held
 * against what the workspace `has` from before the policy, or one such package would block every other install.
 */
export function guardInstall(
  install: Packages['install'],
  policy: Policy,
  has: Installation,
): Packages['install'] {
  return async (request, onProgress, signal) => {
    for (const { name } of (request.add ?? []).map(parseSpec))
      if (!permitsPackage(policy, name)) throw denied(`"${name}"`);
    const installation = await install(request, onProgress, signal);
    // A session or a tarball brings dependencies that were never named in a request.
    const added = installation.packages.filter(({ name }) => !has.packages.some((old) => old.name === name));
    for (const { name, aliasOf = name } of installation.dependencies)
      if (
        !has.dependencies.some((old) => old.name === name && (old.aliasOf ?? name) === aliasOf) &&
        !permitsPackage(policy, aliasOf)
      )
        throw denied(`"${aliasOf}"`);
    // An override's alias asks for a package just as a dependency does.
    const aliased = aliasedIn(installation.lockfile.overrides);
    for (const { name } of added)
      if (aliased.includes(name) && !permitsPackage(policy, name)) throw denied(`"${name}"`);
    for (const { name } of added)
      if (deniesPackage(policy, name)) throw denied(`"${name}", which that would install`);
    return installation;
  };
}

/** As `guardInstall`. Names are compared as Python's index compares them. */
export function guardPythonInstall(
  { install }: PythonPackages,
  { packages = {} }: Policy,
  has: Environment | undefined,
): PythonPackages['install'] {
  const names = (name: string) => (pattern: string) => matches(name, normalizedName(pattern));
  return async (request, onProgress, signal) => {
    const held = has?.dependencies.map(({ name }) => name) ?? [];
    const locked = request.lock.requirements.map(nameInRequirement).filter((name) => !held.includes(name));
    for (const name of [...(request.add ?? []).map(nameInRequirement), ...locked])
      if (!request.remove?.includes(name) && !permits(packages, names(name))) throw denied(`"${name}"`);
    const environment = await install(request, onProgress, signal);
    for (const { name } of environment.distributions)
      if (!has?.distributions.some((old) => old.name === name) && packages.deny?.some(names(name)))
        throw denied(`"${name}", which that would install`);
    return environment;
  };
}
