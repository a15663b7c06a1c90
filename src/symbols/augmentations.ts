import { isDeclarationFile } from '../packages/archive.ts';
import { readText } from '../packages/file-view.ts';
import { packageTypedBy, splitSpecifier, typesPackageOf } from '../packages/names.ts';
import type { Environment } from './environment.ts';

const DECLARE_MODULE = /^\s*declare module ['"]([^'"]+)['"]/gm;

/** Plugins that add to a module's types once they are imported: declaration file to the specifier that loads it. */
export function augmentationsOf(env: Environment, specifier: string) {
  const found = new Map<string, string>();
  const owner = splitSpecifier(specifier).name;
  for (const name of env.project.direct.flatMap((direct) => [direct, typesPackageOf(direct)])) {
    for (const { file, target } of declaredModulesIn(env, name)) {
      if (target !== specifier) continue;
      const typed = packageTypedBy(name);
      const plugin = `${typed}/${file.replace(/\.d\.([cm]?)ts$/, '.$1js')}`;
      const candidates = [
        plugin,
        plugin.replace(/(\/index)?\.[cm]?js$/, ''),
        ...(typed === owner ? [] : [typed]),
      ];
      const loader = candidates.find((candidate) => env.runtimeFileOf(candidate));
      if (loader && loader !== specifier) found.set(`${env.folderOf(name)}/${file}`, loader);
    }
  }
  return found;
}

export function declaredModulesIn(env: Environment, name: string) {
  const folder = env.folderOf(name);
  return env.memo(`declared-modules:${name}`, () =>
    env.packages
      .filesOf(folder)
      .filter(isDeclarationFile)
      .flatMap((file) =>
        [...readText(env.packages, `${folder}/${file}`)!.matchAll(DECLARE_MODULE)].map(([, target]) => ({
          file,
          target,
        })),
      ),
  );
}
