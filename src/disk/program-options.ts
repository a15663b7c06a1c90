import { dirname } from 'pathe';
import semver from 'semver';
import ts from 'typescript';
import { SNIPPET_OPTIONS } from '../symbols/language-service.ts';
import type { Project } from '../symbols/project.ts';
import { UI_PACKAGES, USUAL_JSX_SOURCE } from '../symbols/setting/frameworks.ts';
import { usualAliases } from '../symbols/setting/specifiers.ts';
import { hostOver, type Config } from './configs.ts';

type Around = Pick<Project, 'home' | 'view' | 'installed'>;

/** Nothing is emitted, and no declaration file is ours to judge. */
const ONLY_CHECKS: ts.CompilerOptions = {
  noEmit: true,
  noCheck: false,
  declaration: false,
  composite: false,
  isolatedDeclarations: false,
  noUnusedLocals: false,
  noUnusedParameters: false,
  skipLibCheck: true,
  maxNodeModuleJsDepth: 0,
};

const allTypesIn = ({ view, home }: Around, options: ts.CompilerOptions) =>
  ts.getAutomaticTypeDirectiveNames(
    { ...options, types: ['*'] },
    { ...hostOver(view), getCurrentDirectory: () => home },
  );

/** What TypeScript took for granted before version 6, which is the one that we bring. */
function olderDefaults(around: Around, options: ts.CompilerOptions): ts.CompilerOptions {
  const { ModuleKind: Module } = ts;
  const isNodeLike = options.module !== undefined && options.module >= Module.Node16;
  const isCommonJs = options.module === Module.CommonJS;
  return {
    strict: false,
    noUncheckedSideEffectImports: false,
    types: allTypesIn(around, options),
    ...(!isNodeLike && { esModuleInterop: false, allowSyntheticDefaultImports: true }),
    ...(isCommonJs && { moduleResolution: ts.ModuleResolutionKind.Node10 }),
  };
}

/** The options with which the project's own compiler reads a tsconfig.json. */
export function ownOptions(around: Around, { options }: Config): ts.CompilerOptions {
  const version = semver.coerce(around.installed('typescript')?.version)?.major ?? 5;
  const given = Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined));
  const own = { ...(version < 6 && olderDefaults(around, options)), ...given, ...ONLY_CHECKS };
  // Ours stand in where the project has no types for Node and names none for another runtime.
  const lacksNode = !around.installed('@types/node') && !options.types?.length;
  return lacksNode ? { ...own, types: [...(own.types ?? []), 'node'] } : own;
}

/** For files that the project's compiler does not check: a bundler's freedom, with the project's aliases and types. */
export function lenientOptions(around: Around, config: Config | undefined): ts.CompilerOptions {
  const { options = {} } = config ?? {};
  const {
    baseUrl,
    paths,
    pathsBasePath,
    rootDirs,
    configFilePath,
    customConditions = [],
    types = [],
  } = options;
  return {
    ...SNIPPET_OPTIONS,
    ...ONLY_CHECKS,
    module: ts.ModuleKind.Preserve,
    moduleResolution: ts.ModuleResolutionKind.Bundler,
    customConditions: [...customConditions, 'node', 'svelte'],
    noUncheckedSideEffectImports: false,
    experimentalDecorators: options.experimentalDecorators,
    jsxImportSource: options.jsxImportSource ?? UI_PACKAGES.find(around.installed) ?? USUAL_JSX_SOURCE,
    typeRoots: undefined,
    types: [...new Set([...types, ...allTypesIn(around, { configFilePath }), 'node'])],
    ...{ baseUrl, rootDirs, configFilePath },
    pathsBasePath: pathsBasePath ?? (config ? dirname(config.path) : around.home),
    paths: paths ?? usualAliases(around.home),
  };
}
