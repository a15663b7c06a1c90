import ts from 'typescript';
import { Failure } from '../core/failure.ts';
import { NODE_VERSION } from '../core/limits.ts';
import { splitSpecifier } from '../packages/names.ts';
import { isBuiltin } from '../packages/node/builtin-names.ts';
import { commonJsExports } from '../packages/node/commonjs-exports.ts';
import { isRelative } from '../packages/node/resolve.ts';
import { augmentationsOf } from './augmentations.ts';
import type { Analysis, Environment } from './environment.ts';
import type { ProjectData } from './project.ts';
import { closestEntryPoints } from './similarity.ts';
import { isValue, resolveAlias, staticMembersOf } from './symbol-facts.ts';

const LOOKUP_FILE = '__lookup__.ts';

export interface Export {
  /** `default.member` for what Node offers only through the default import. */
  name: string;
  symbol: ts.Symbol;
}

export interface OpenModule extends Analysis {
  specifier: string;
  version: string;
  /** Absent when the module has no types. */
  exports?: Export[];
  /** The plugin that must be imported for a member to exist. */
  pluginFor(symbol: ts.Symbol): string | undefined;
}

/** The names that Node lets `import { name }` take from a CommonJS package; `undefined` for anything else. */
export const namesNodeSees = (env: Environment, specifier: string) =>
  env.memo(`commonjs:${specifier}`, () => {
    const file = env.runtimeFileOf(specifier);
    return file === undefined ? undefined : commonJsExports(file, env.packages, env.resolver);
  });

/** A library of icons has thousands of exports, and each file of a project imports it. */
const listed = new WeakMap<ts.TypeChecker, Map<ts.Symbol, Record<string, Export[]>>>();

export function exportsOf(analysis: Analysis, module: ts.Symbol, specifier: string): Export[] {
  const byModule = listed.get(analysis.checker) ?? new Map<ts.Symbol, Record<string, Export[]>>();
  const bySpecifier = byModule.get(module) ?? (Object.create(null) as Record<string, Export[]>);
  listed.set(analysis.checker, byModule.set(module, bySpecifier));
  return (bySpecifier[specifier] ??= listExports(analysis, module, specifier));
}

function listExports({ env, checker }: Analysis, module: ts.Symbol, specifier: string): Export[] {
  const assigned = module.exports?.get(ts.InternalSymbolName.ExportEquals);
  // With `export =`, the compiler's list of exports leaves out the properties of the assigned value.
  const named = assigned ? staticMembersOf(checker, assigned) : checker.getExportsOfModule(module);
  const declaredDefault = named.find(({ name }) => name === 'default');
  const visible = namesNodeSees(env, specifier);
  const all = new Map<string, ts.Symbol>();

  // The default import of CommonJS is `module.exports` itself, whatever the types call "default".
  const defaultExport = assigned ?? declaredDefault ?? (visible && module);
  if (defaultExport) all.set('default', defaultExport);
  for (const symbol of named) {
    const hidden = visible && !visible.has(symbol.name) && isValue(checker, symbol);
    if (symbol !== declaredDefault) all.set(hidden ? `default.${symbol.name}` : symbol.name, symbol);
  }
  if (!assigned && declaredDefault && resolveAlias(checker, declaredDefault) !== module) {
    for (const member of staticMembersOf(checker, declaredDefault))
      if (!all.has(member.name) && isValue(checker, member)) all.set(`default.${member.name}`, member);
  }
  return [...all].map(([name, symbol]) => ({ name, symbol }));
}

function missingModule(env: Environment, specifier: string) {
  if (isRelative(specifier))
    return Failure.advising('FILE_NOT_FOUND', `The workspace has no module "${specifier}".`, {
      tools: 'See list_files.',
    });
  if (specifier.startsWith('node:'))
    return new Failure('MODULE_NOT_FOUND', `Node has no built-in module "${specifier}".`);
  const { name, subpath } = splitSpecifier(specifier);
  const installed = env.installed(name);
  if (!installed)
    return new Failure('NOT_INSTALLED', `"${name}" is not installed in this workspace. Install it first.`);
  const entries = env.entryPointsOf(name);
  const nearest = subpath === '.' ? entries.slice(0, 12) : closestEntryPoints(specifier, entries, name, 6);
  const problem = subpath === '.' ? 'has no root entry point' : `has no entry point "${specifier}"`;
  const cause = `${name}@${installed.version} ${problem}.`;
  if (!nearest.length) return new Failure('MODULE_NOT_FOUND', `${cause} It has nothing to import.`);
  return Failure.advising('MODULE_NOT_FOUND', cause, {
    tools: `Try ${nearest.join(', ')}; package_info lists more.`,
    screen: `Try ${nearest.join(', ')}.`,
  });
}

/** A module as an ESM file in the workspace would import it. For a search, the file goes on to import `alongside`. */
export function openModule(
  env: Environment,
  files: ProjectData['files'],
  written: string,
  { plugins = false, alongside }: { plugins?: boolean; alongside?: string[] } = {},
): OpenModule {
  const specifier = env.has(files)(written) && /\.\w+$/.test(written) ? `./${written}` : written;
  const augmenting = plugins ? augmentationsOf(env, specifier) : new Map<string, string>();
  const lookup = [
    ...[...augmenting.keys()].map((file) => `/// <reference path=${JSON.stringify(file)} />`),
    `import * as module from ${JSON.stringify(specifier)};`,
    ...(alongside ?? []).map((other, at) => `import * as other${at} from ${JSON.stringify(other)};`),
  ];
  const visibleFiles = isRelative(specifier) ? files : {};
  const path = isRelative(specifier) ? LOOKUP_FILE : env.atHome(LOOKUP_FILE);
  const analysis = env.open(
    alongside ? 'search' : 'lookup',
    { ...visibleFiles, [path]: lookup.join('\n') },
    path,
  );
  const { moduleSpecifier } = analysis.source.statements[0] as ts.ImportDeclaration;
  const module = analysis.checker.getSymbolAtLocation(moduleSpecifier);

  const runs = env.runtimeFileOf(specifier) !== undefined;
  if (!module && !runs) throw missingModule(env, specifier);
  const installed = env.installed(splitSpecifier(specifier).name);
  return {
    ...analysis,
    specifier,
    version: isBuiltin(specifier) ? NODE_VERSION : (installed?.version ?? 'workspace'),
    exports: module && exportsOf(analysis, module, specifier),
    pluginFor(symbol) {
      const loaders = symbol.declarations?.map((declaration) =>
        augmenting.get(declaration.getSourceFile().fileName),
      );
      return loaders?.every(Boolean) ? loaders[0] : undefined;
    },
  };
}
