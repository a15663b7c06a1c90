import { specifiersIn } from '../../pasted/imports.ts';
import { declaredModulesIn } from '../augmentations.ts';
import type { Environment } from '../environment.ts';
import { DOM_MATCHERS } from './frameworks.ts';
import { isNoPackage } from './specifiers.ts';
import type { Target } from './target.ts';

const AMBIENT_FILE = '__ambient__.d.ts';

/** Stands for whatever the author left out. */
export const LEFT_OUT = '__touchstoneLeftOut';

/** A framework's own modules, such as `$app/stores`, are declared by a package that the code never imports. */
function declarationsOfHostModules(env: Environment, code: string) {
  const wanted = specifiersIn(code).filter(
    (specifier) => isNoPackage(specifier) && !/^(node:|[@~]\/)/.test(specifier),
  );
  return wanted.flatMap((specifier) =>
    env.project.direct.flatMap((name) => {
      const declared = declaredModulesIn(env, name).find(({ target }) => target === specifier);
      return declared ? `/// <reference path="${env.folderOf(name)}/${declared.file}" />` : [];
    }),
  );
}

/** The declarations that a project for this target would have set up. */
export function ambientFilesFor(
  env: Environment,
  { name, testRunner }: Pick<Target, 'name' | 'testRunner'>,
  code: string,
) {
  const globals = testRunner?.globals.find(({ from }) => env.installed(from));
  const matchers = testRunner && env.installed(DOM_MATCHERS.name) ? DOM_MATCHERS.entries : [];
  return {
    [env.atHome(AMBIENT_FILE)]: [
      ...declarationsOfHostModules(env, code),
      globals?.text ?? '',
      name === 'node' ? '' : 'interface ImportMeta { env: any; hot: any; glob: any }',
      `declare const ${LEFT_OUT}: any;`,
    ].join('\n'),
    [env.atHome('__matchers__.d.ts')]: matchers
      .map((entry) => `import '${DOM_MATCHERS.name}${entry}';`)
      .join('\n'),
  };
}
