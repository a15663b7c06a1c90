import { dirname } from 'pathe';
import { STANDARD_LIBRARY } from '../engine/file-system.ts';
import { pathOf, type Session } from '../engine/session.ts';
import { bindingsIn, is, qualifiedNameOf, type Node } from '../engine/syntax.ts';
import type { Declaration, Symbols, Type } from '../engine/types.ts';
import { isStandard, moduleNameOf, sourcePathOf } from './origin.ts';

export interface Module {
  name: string;
  /** Of its stub, or else of its source. A namespace package and a compiled module have none. */
  path?: string;
  /** The submodules that the importing file has loaded. */
  loaded?: Symbols;
}

export function moduleOfType(session: Session, { priv }: Type<'Module'>): Module {
  const path = priv.fileUri.isEmpty() ? undefined : priv.fileUri.getFilePath();
  return { name: path ? moduleNameOf(session, path) : priv.moduleName, path, loaded: priv.loaderFields };
}

const isNative = ({ installed }: Session, name: string) =>
  installed.some(({ nativeModules }) => nativeModules.includes(name));

/** The module that an import in the file `from` finds. */
function findModule(session: Session, from: string, parts: string[], dots = 0): Module | undefined {
  const { isImportFound, resolvedUris } = session.resolve(from, parts, dots);
  const last = resolvedUris.at(-1);
  const path = isImportFound && last && /\.pyi?$/.test(last.getFilePath()) ? last.getFilePath() : undefined;
  if (path) return { name: moduleNameOf(session, path), path };
  const above = dots ? moduleNameOf(session, dirname(from)).split('.') : [];
  const name = [...above.slice(0, above.length - dots + 1), ...parts].join('.');
  // Pyright takes any folder of that name above the file for a namespace package.
  const isOnPath = [...session.sites, ...session.importRoots, dirname(from)].some((root) =>
    session.files.kindOf([root, ...parts].join('/')),
  );
  if ((isImportFound && (dots || isOnPath || last?.isEmpty() === false)) || isNative(session, name))
    return { name };
  // Stubs that are installed apart hide the modules that they leave out.
  const source = session.sites
    .flatMap((site) =>
      ['.py', '/__init__.py'].map((ending) => `${site}/${name.replaceAll('.', '/')}${ending}`),
    )
    .find((each) => session.files.kindOf(each));
  return source ? { name, path: source } : undefined;
}

export const importedBy = (session: Session, node: Node<'ModuleName'>, count?: number) =>
  findModule(
    session,
    pathOf(node),
    node.d.nameParts.slice(0, count).map(({ d }) => d.value),
    node.d.leadingDots,
  );

export const moduleNamed = (session: Session, name: string) =>
  findModule(session, `${session.root}/__main__.py`, name.split('.'));

/** The names of the modules directly inside a package. With an empty name, those that can be imported at the top. */
export function submodulesOf(session: Session, { name, path }: Module) {
  if (path && !/\/__init__\.pyi?$/.test(path)) return [];
  const folders = path
    ? [dirname(path), dirname(path).replace('-stubs', '')]
    : [STANDARD_LIBRARY, ...session.sites, ...session.importRoots].map((root) =>
        [root, ...name.split('.').filter(Boolean)].join('/'),
      );
  const names = folders
    .flatMap((folder) => session.files.list(folder) ?? [])
    .flatMap(({ name: entry, isFolder }) => (isFolder ? entry : (/^(\w+)\.pyi?$/.exec(entry)?.[1] ?? [])));
  const native = session.installed
    .flatMap(({ nativeModules }) => nativeModules)
    .flatMap((each) => (each.startsWith(`${name}.`) ? each.slice(name.length + 1).split('.', 1) : []));
  // The stubs of the standard library have the modules of other versions of Python too.
  const isThere = (each: string) => !path || !isStandard(path) || moduleNamed(session, `${name}.${each}`);
  return [...new Set([...names, ...native])].filter((each) => /^(?!__)\w+$/.test(each) && isThere(each));
}

export function submoduleOf(session: Session, module: Module, name: string): Module | undefined {
  if (!submodulesOf(session, module).includes(name)) return undefined;
  const found = module.path
    ? findModule(session, module.path, [name], 1)
    : moduleNamed(session, `${module.name}.${name}`);
  return found ?? { name: `${module.name}.${name}` };
}

export function sourceOf(session: Session, path: string | undefined) {
  const source = path && !isStandard(path) ? sourcePathOf(session, path) : undefined;
  return source === undefined ? undefined : session.fileAt(source);
}

/** The declaration behind another, through any imports. */
export const resolved = ({ evaluator }: Session, declaration: Declaration | undefined) =>
  declaration && evaluator.resolveAliasDeclaration(declaration, true, { allowExternallyHiddenAccess: true });

export const definitionAt = (session: Session, name: Node<'Name'> | undefined) =>
  name && resolved(session, session.evaluator.getDeclInfoForNameNode(name)?.decls[0]);

/** What really runs for a class or a function that a stub or an overload declares. */
export function implementationOf<Declared extends Node<'Class' | 'Function'>>(
  session: Session,
  node: Declared,
) {
  const [file, names] = [sourceOf(session, pathOf(node)), qualifiedNameOf(node)];
  if (!file || !names) return file?.path === pathOf(node) ? node : undefined;
  let scope: Node | undefined = file.tree;
  for (const name of names)
    scope = is(scope, 'Module', 'Class') ? bindingsIn(scope).get(name)?.at(-1) : undefined;
  if (is(scope, 'ImportFromAs')) {
    scope = definitionAt(session, scope.d.name)?.node;
    if (scope && pathOf(scope).endsWith('.pyi')) return undefined;
  }
  return scope?.nodeType === node.nodeType ? (scope as Declared) : undefined;
}
