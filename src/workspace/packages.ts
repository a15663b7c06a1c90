import { LANGUAGES, type Language } from '../core/language.ts';
import type { Dependency } from '../packages/installer.ts';
import { splitAtVersion } from '../packages/spec.ts';
import { emptyEnvironment } from '../python/environment.ts';
import type { Holdings } from './contents.ts';

/** A package that the user asked for. The two registries share many names, so a name alone does not tell which. */
export type Package = Dependency & { language: Language; modules?: string[] };

export const packagesOf = (holdings: Holdings, language: Language): { dependencies: Dependency[] } =>
  language === 'python' ? (holdings.python ?? emptyEnvironment()) : holdings.installation;

export const allPackagesIn = (holdings: Holdings): Package[] =>
  LANGUAGES.flatMap((language) =>
    packagesOf(holdings, language).dependencies.map((each) => ({ ...each, language })),
  );

/** As `install` takes it. */
export const pinOfPackage = ({ name, version, language }: Pick<Package, 'name' | 'version' | 'language'>) =>
  `${name}${language === 'python' ? '==' : '@'}${version}`;

/** The name by which a package is imported. A distribution may have several, and seldom more than one that matters. */
export const moduleOf = ({ name, modules = [] }: Pick<Package, 'name' | 'modules'>) =>
  modules.find((module) => module.toLowerCase() === name.replaceAll('-', '_')) ??
  modules.find((module) => !module.startsWith('_')) ??
  name;

/** The package in a result's `name@version` or `name==version`. */
export function packageInPin(pin: string): Pick<Package, 'name' | 'language'> {
  const [name, version] = pin.split('==');
  return version
    ? { name: name!, language: 'python' }
    : { name: splitAtVersion(pin)[0], language: 'typescript' };
}
