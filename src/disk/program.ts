import { basename, dirname, join } from 'pathe';
import { isDeclarationFile } from '../packages/archive.ts';
import { readText } from '../packages/file-view.ts';
import { splitSpecifier } from '../packages/names.ts';
import { isRelative } from '../packages/node/resolve.ts';
import { isSourceFile, type OwnProgram, type Project } from '../symbols/project.ts';
import { renderedPath } from '../symbols/renditions/render.ts';
import { placesOfAlias } from '../symbols/setting/specifiers.ts';
import { settingIn } from '../symbols/setting/tsconfig.ts';
import type { Config, Seen } from './configs.ts';
import { filesOfHome } from './home-files.ts';
import { isLocked } from './lockfiles/read.ts';
import { lenientOptions, ownOptions } from './program-options.ts';
import type { Home } from './repository.ts';
import { standingOf } from './standing.ts';
import { isIgnored } from './walk.ts';

const ADDS_DECLARATIONS = /^\s*(declare (module|global)\b|\/\/\/ <reference\b)/m;
const WRITTEN_BY_A_TOOL = /^\/|(^|\/)([$+]|[._]*(generated|gen|dist|build)_*(\/|$))|\.(gen|generated)\b/;
const BUNDLER_CONFIG =
  /\.config\.[^.]+$|^(webpack|\.babelrc|\.eslintrc|deno\.json|package\.json|import_?map)/i;

/** Other people's code, kept in the repository. */
export const isForeign = (file: string) =>
  /([.-](min|bundle)|\/(vendor(ed)?|third[-_]party)\/[^/]+(\/[^/]+){0,2})\.[cm]?js$/.test(file);

/** The files that the project's compiler leaves out, with those of its own that declare what they may use. */
function lenientRoots(seen: Seen, home: Home, config: Config | undefined) {
  const unchecked = filesOfHome(seen.disk, home).filter((file) => {
    const standing = isSourceFile(file) && !isForeign(file) && standingOf(seen, home, file);
    return standing && standing.config === config && !standing.isTypeChecked;
  });
  const declaring = [...(config?.files ?? [])].filter(
    (file) => isDeclarationFile(file) || ADDS_DECLARATIONS.test(readText(seen.view, file) ?? ''),
  );
  return [...new Set([...declaring, ...unchecked])];
}

/** The program of the files that `config` has in a home: those that its compiler checks, or the others. */
export function programOf(
  seen: Seen,
  home: Home,
  { config, isTypeChecked }: { config?: Config; isTypeChecked: boolean },
  project: Pick<Project, 'root' | 'home' | 'view' | 'installed' | 'direct'>,
): OwnProgram {
  const { disk, view } = seen;
  const options = isTypeChecked ? ownOptions(project, config!) : lenientOptions(project, config);
  const { aliases } = settingIn(config?.options ?? {}, project.root, home.folder);

  /** Bundlers and test runners take aliases from their own configuration, which only they can read. */
  function isAliasElsewhere(specifier: string, from: string) {
    const [first] = specifier.split('/') as [string];
    const quoted = new RegExp(
      `(?<!(from|import|require\\()\\s*)['"\`]\\^?${first.replace(/\W/g, '\\$&')}['"\`/$]|\\b${first.replace(/\W/g, '\\$&')}:`,
    );
    return (
      ['', 'src'].some((folder) =>
        [first, `${first}.js`].some((name) => view.kind(join(home.folder, folder, name))),
      ) ||
      view
        .list(home.folder)
        .filter((name) => BUNDLER_CONFIG.test(name) && name !== basename(from))
        .some((name) =>
          name === 'package.json' && first.startsWith('@')
            ? false
            : quoted.test(readText(view, `${home.folder}/${name}`) ?? ''),
        )
    );
  }

  return {
    options,
    isTypeChecked,
    roots: (isTypeChecked ? [...config!.files] : lenientRoots(seen, home, config)).map(renderedPath),
    // Package managers let the tools that they start find any package of the tree, which a config file may rely on.
    declares: (name) =>
      !home.manifest || project.direct.includes(name) || (!isTypeChecked && isLocked(disk, home, name)),
    maySupply(specifier, from) {
      const places = isRelative(specifier)
        ? [join(dirname(from), specifier)]
        : placesOfAlias({ ...aliases, '*': [] }, specifier);
      if (!places.length)
        return (
          config?.problem !== undefined ||
          /^([@~]\/|\$)/.test(specifier) ||
          (!project.installed(splitSpecifier(specifier).name) && isAliasElsewhere(specifier, from))
        );
      return (
        WRITTEN_BY_A_TOOL.test(specifier) ||
        places.some((place) =>
          ['', '.ts', '.js', '.d.ts', '/index.ts'].some((ending) =>
            isIgnored(disk, join(project.root, place + ending)),
          ),
        )
      );
    },
  };
}
