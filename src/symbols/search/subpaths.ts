import type ts from 'typescript';
import { groupBy } from '../../core/group-by.ts';
import { splitSpecifier } from '../../packages/names.ts';
import type { Environment } from '../environment.ts';
import { exportsOf, type OpenModule } from '../module.ts';

const MOST_SUBPATHS = 80;
/** A folder with more entry points than this has one for each function or locale, and the module gathers those. */
const MOST_SIBLINGS = 70;
const NOT_FOR_IMPORTING =
  /\/(_.*|internals?|locales?|i18n|dist|src|lib|esm|cjs|umd|build|bin)(\/|$)|\.(css|json)$/;

const folderOf = (path: string) => path.slice(0, path.lastIndexOf('/'));

/** The entry points beneath a module that are worth searching with it. Shallow ones first. */
export function subpathsOf(env: Environment, specifier: string) {
  const { name } = splitSpecifier(specifier);
  if (!env.installed(name)) return [];
  // Without `exports` every file can be imported, though few are meant to be.
  const isDeclared = Boolean(env.resolver.manifestIn(env.folderOf(name))?.exports);
  const beneath = env
    .entryPointsOf(name)
    .filter(
      (path) => path.startsWith(`${specifier}/`) && !NOT_FOR_IMPORTING.test(path.slice(specifier.length)),
    )
    .filter((path) => isDeclared || path.split('/').length - name.split('/').length <= 2);
  const isListed = new Set(beneath);
  const folders = groupBy(beneath, folderOf);
  return beneath
    .filter((path) => folders.get(folderOf(path))!.length <= MOST_SIBLINGS || folders.has(path))
    .filter((path) => beneath.length <= MOST_SUBPATHS || !isListed.has(folderOf(path)))
    .slice(0, MOST_SUBPATHS);
}

/** The exports of each typed module that was opened alongside this one. */
export function modulesAlongside(module: OpenModule) {
  return module.source.statements.slice(1).flatMap((statement) => {
    const written = (statement as ts.ImportDeclaration).moduleSpecifier as ts.StringLiteral;
    const symbol = module.checker.getSymbolAtLocation(written);
    return symbol ? [{ specifier: written.text, exports: exportsOf(module, symbol, written.text) }] : [];
  });
}
