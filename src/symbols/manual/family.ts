import { typesPackageOf } from '../../packages/names.ts';
import type { Environment } from '../environment.ts';

const MAX_RELATIVES = 8;

const firstPartOf = (name: string) => /^@[^/]+|^[a-z\d]+/i.exec(name)?.[0];

/** A package, its types, and the dependencies from the same makers that it passes on, as `a-dom` does `a`. */
export const familyOf = (env: Environment, name: string) =>
  env.memo(`family:${name}`, () => {
    const dependencies = env.resolver.manifestIn(env.folderOf(name))?.dependencies ?? [];
    const relatives = dependencies.filter(
      (other) => firstPartOf(other) === firstPartOf(name) || other.startsWith(`@${name}/`),
    );
    // A package with dozens of them is built from parts, whose history is not its own.
    const names = [name, ...(relatives.length <= MAX_RELATIVES ? relatives : [])];
    return [...names, ...names.map(typesPackageOf)].filter((each) => env.installed(each));
  });
