import { dirname, join } from 'pathe';
import ts from 'typescript';
import { splitSpecifier } from '../../packages/names.ts';
import { isBuiltin } from '../../packages/node/builtin-names.ts';
import { isRelative } from '../../packages/node/resolve.ts';
import { specifiersIn } from '../../pasted/imports.ts';
import { isDynamicImport, parse } from '../commonjs-style.ts';
import type { Environment } from '../environment.ts';
import { nodesIn } from '../positions.ts';
import { isComponentFile, isSourceFile, type ProjectData, type TargetName } from '../project.ts';
import { mayHaveTags } from '../renditions/syntax.ts';
import {
  declaresTests,
  isTestFile,
  takesTestGlobals,
  isUiFramework,
  TEST_RUNNERS,
  USUAL_JSX_SOURCE,
  type TestRunner,
} from './frameworks.ts';
import { isAsset, isNoPackage, localFileOf, usualAliases, type Aliases } from './specifiers.ts';
import { nearestFile, settingIn, tsconfigFor } from './tsconfig.ts';

/** The setting that a file is meant for: how it resolves modules, which globals it has and how its JSX compiles. */
export interface Target {
  name: TargetName;
  /** The caller or a tsconfig.json said so, or the code does what only a bundler allows. Otherwise it is a guess. */
  certain: boolean;
  aliases: Aliases;
  /** The package whose `jsx-runtime` the JSX calls. */
  jsxSource?: string;
  testRunner?: TestRunner;
}

const PAGE_GLOBALS = /^(document|window|localStorage|sessionStorage|customElements)$/;

export const isJsx = (node: ts.Node) => ts.isJsxOpeningLikeElement(node) || ts.isJsxFragment(node);

/** What a file does that Node alone does not allow. */
export function signsIn(env: Environment, files: ProjectData['files'], path: string, aliases: Aliases) {
  const signs = new Set<'bundler-only' | 'bundler' | 'component' | 'page' | 'node'>();
  if (isComponentFile(path)) return signs.add('bundler-only').add('page');
  function noteImport(specifier: string, hasAttributes: boolean) {
    const local = localFileOf(env.has(files), path, specifier, aliases);
    const { name } = splitSpecifier(specifier);
    // Its sources may be all that there is of it.
    if (env.installed(name)?.isLocal) signs.add('bundler-only');
    if (env.installed(name) && [name, ...env.peersOf(name)].some(isUiFramework)) signs.add('bundler');
    if (isBuiltin(specifier)) signs.add('node');
    else if (isAsset(env.bundledFileOf(specifier) ?? specifier) || isComponentFile(specifier))
      signs.add('bundler-only');
    else if (local) {
      if (!local.exact || (local.path.endsWith('.json') && !hasAttributes)) signs.add('bundler-only');
    } else if (/^(@\/|[~$])/.test(specifier)) signs.add('bundler-only');
    else if (
      isRelative(specifier)
        ? !/\.\w+$/.test(specifier)
        : !isNoPackage(specifier) && !env.runtimeFileOf(specifier) && env.bundledFileOf(specifier)
    )
      signs.add('bundler');
  }
  const nodes = [...nodesIn(parse(path, files[path]!))];
  for (const node of nodes) {
    if (
      (ts.isImportDeclaration(node) || ts.isExportDeclaration(node)) &&
      node.moduleSpecifier &&
      ts.isStringLiteral(node.moduleSpecifier)
    )
      noteImport(node.moduleSpecifier.text, Boolean(node.attributes));
    if (isDynamicImport(node)) noteImport(node.arguments[0].text, node.arguments.length > 1);
    if (ts.isExpressionStatement(node) && /^['"]use (client|server)['"]/.test(node.getText()))
      signs.add('bundler-only');
    if (isJsx(node)) signs.add('bundler');
    if (ts.isHeritageClause(node) && /^extends HTML\w*Element$/.test(node.getText())) signs.add('page');
    if (!ts.isPropertyAccessExpression(node)) continue;
    if (ts.isMetaProperty(node.expression) && /^(env|hot|glob)$/.test(node.name.text))
      signs.add('bundler-only');
    if (!ts.isIdentifier(node.expression)) continue;
    const { text } = node.expression;
    if (text === 'process' && node.name.text !== 'env') signs.add('node');
    if (
      PAGE_GLOBALS.test(text) &&
      !new RegExp(`\\b(const|let|var|typeof)\\b[^=;\\n]*\\b${text}\\b`).test(files[path]!)
    )
      signs.add('page');
  }
  // JSX that is exported, or that stands beside a page, is nothing that Node could load.
  const isShown = signs.has('page') || /\bexport (default|function|const|class)\b/.test(files[path]!);
  return isShown && nodes.some(isJsx) ? signs.add('component') : signs;
}

/** A file and the workspace's source files that it reaches. */
export function filesReachedFrom(files: ProjectData['files'], entry: string, aliases: Aliases) {
  const reached = new Set([entry]);
  for (const path of reached)
    for (const specifier of specifiersIn(files[path]!)) {
      const local = localFileOf((file) => Object.hasOwn(files, file), path, specifier, aliases);
      if (local && isSourceFile(local.path) && !isAsset(specifier)) reached.add(local.path);
    }
  return [...reached];
}

function jsxSourceAmong(env: Environment, imported: string[]) {
  const runtimeOf = (name: string) =>
    env.installed(name) &&
    env
      .entryPointsOf(name)
      .find((entry) => entry.endsWith('/jsx-runtime'))
      ?.replace(/\/jsx-runtime$/, '');
  // A library that wraps React's JSX is used only where a pragma or tsconfig.json asks for it.
  const standsAlone = (name: string) => !env.peersOf(name).includes(USUAL_JSX_SOURCE);
  const usual = env.installed(USUAL_JSX_SOURCE) && USUAL_JSX_SOURCE;
  if (usual && imported.includes(usual)) return usual;
  const among = (names: string[]) => names.filter(standsAlone).map(runtimeOf).find(Boolean);
  const peers = imported.flatMap(env.peersOf);
  return (
    among(imported) ??
    among(peers.includes(USUAL_JSX_SOURCE) ? [] : peers) ??
    usual ??
    among(env.project.direct)
  );
}

function testRunnerOf(env: Environment, path: string, code: string) {
  if (/['"]node:test['"]/.test(code) || !(isTestFile(path) || declaresTests(code))) return undefined;
  const installed = [
    ...TEST_RUNNERS.filter(({ name }) => env.installed(name)),
    ...TEST_RUNNERS.filter(({ globals }) => globals.some(({ from }) => env.installed(from))),
  ];
  const named = TEST_RUNNERS.find(({ sign }) => sign.test(code));
  return named ?? (takesTestGlobals(code) ? installed.find(({ globals }) => globals.length) : undefined);
}

/** The target of a project's own file, which its program's options settle. */
export function targetInPlace(env: Environment, path: string, code: string): Target {
  const { program, home } = env.project;
  const { isNode, jsxImportSource, aliases } = settingIn(program!.options, env.root, home);
  const isForNode = program!.isTypeChecked ? isNode : path.endsWith('.mjs');
  return {
    name: isForNode ? 'node' : 'bundler',
    certain: true,
    aliases,
    jsxSource: jsxImportSource ?? (env.installed(USUAL_JSX_SOURCE) && USUAL_JSX_SOURCE),
    testRunner: testRunnerOf(env, path, code),
  };
}

/** The target of `path`: as the caller gives it, else by tsconfig.json, else by its name and what the code uses. */
export function targetOf(
  env: Environment,
  { files, target: given = 'auto' }: ProjectData,
  path: string,
): Target {
  const config = tsconfigFor(env, files, path);
  const root = dirname(
    nearestFile(env.has(files), path, ['tsconfig.json', 'jsconfig.json', 'package.json']) ?? '',
  );
  const aliases = { ...usualAliases(root), ...config?.aliases };
  const reached = filesReachedFrom(files, path, aliases);
  const texts = reached.map((file) => files[file]!);
  const imported = texts.flatMap(specifiersIn).map((specifier) => splitSpecifier(specifier).name);
  const testRunner = testRunnerOf(env, path, files[path]!);
  const hasTags = texts.some(mayHaveTags);
  const jsxSource = config?.jsxImportSource ?? (hasTags ? jsxSourceAmong(env, imported) : undefined);
  const target = (name: TargetName, certain: boolean) => ({
    name,
    certain,
    aliases: name === 'node' ? {} : aliases,
    jsxSource,
    testRunner,
  });

  if (given !== 'auto') return target(given, true);
  const signs = new Set(reached.flatMap((file) => [...signsIn(env, files, file, aliases)]));
  const needsBundler = signs.has('bundler-only') || testRunner !== undefined;
  // Projects set nodenext for their types and still build with a bundler, which the code then shows.
  if (config?.isNode && !needsBundler) return target('node', true);
  const certain = needsBundler || signs.has('component') || config?.isNode === false;
  if (signs.has('page') && !signs.has('node'))
    return target(certain || signs.has('bundler') ? 'bundler' : 'browser', certain);
  const isForNode = !certain && (/\.[cm][jt]s$/.test(path) || !(signs.has('bundler') || signs.has('page')));
  return target(isForNode ? 'node' : 'bundler', certain);
}

/** What the compiler must be told for a target, in a workspace at `root`. */
export const compilerOptionsFor = (
  { name, aliases, jsxSource }: Target,
  root: string,
): ts.CompilerOptions => ({
  jsxImportSource: jsxSource,
  ...(name !== 'node' && {
    module: ts.ModuleKind.Preserve,
    moduleResolution: ts.ModuleResolutionKind.Bundler,
    customConditions: [name === 'browser' ? 'browser' : 'node', 'svelte'],
    paths: Object.fromEntries(
      Object.entries(aliases).map(([pattern, places]) => [pattern, places.map((place) => join(root, place))]),
    ),
  }),
});
