import { dirname, relative } from 'pathe';
import ts from 'typescript';
import { isJavaScriptFile } from '../../packages/archive.ts';
import { readText } from '../../packages/file-view.ts';
import { splitSpecifier } from '../../packages/names.ts';
import { BUILTIN_MODULES, isBuiltin } from '../../packages/node/builtin-names.ts';
import { isRelative } from '../../packages/node/resolve.ts';
import { isDynamicImport, isRequireCall } from '../../symbols/commonjs-style.ts';
import type { Environment } from '../../symbols/environment.ts';
import { isComponentFile } from '../../symbols/project.ts';
import { frameworkOf } from '../../symbols/renditions/components.ts';
import { USUAL_JSX_SOURCE } from '../../symbols/setting/frameworks.ts';
import {
  isAsset,
  isNoPackage,
  localFileOf,
  looksLikeOwnFolder,
  placesOfAlias,
  withoutQuery,
} from '../../symbols/setting/specifiers.ts';
import { isJsx } from '../../symbols/setting/target.ts';
import { closestEntryPoints, closestNames } from '../../symbols/similarity.ts';
import { isValue, originOfFile } from '../../symbols/symbol-facts.ts';
import { indexOfModule } from './candidates.ts';
import { labelOf, type Candidate, type Checked, type Draft } from './draft.ts';
import { changeSpecifier } from './edits.ts';
import { isInPlace, unresolvedInPlace } from './in-place.ts';
import { perFile } from './node-index.ts';
import { mentionsIn } from './package-source.ts';

interface ModuleUse {
  literal: ts.StringLiteralLike;
  mode: 'import' | 'require';
  /** Only the compiler reads it: nothing of it is left to run. */
  typesOnly: boolean;
}

function onlyTypesImported({ checker }: Checked, { importClause: clause }: ts.ImportDeclaration) {
  if (!clause || clause.isTypeOnly) return Boolean(clause);
  const named =
    clause.namedBindings && ts.isNamedImports(clause.namedBindings) ? clause.namedBindings.elements : [];
  const isType = (element: ts.ImportSpecifier) =>
    element.isTypeOnly || !isValue(checker, checker.getSymbolAtLocation(element.name)!);
  return !clause.name && named.length > 0 && named.every(isType);
}

function* modulesIn(checked: Checked): Generator<ModuleUse> {
  for (const node of checked.nodes) {
    if (checked.rendition.writtenAt(node.getStart()) === undefined) continue;
    if (isRequireCall(node)) yield { literal: node.arguments[0], mode: 'require', typesOnly: false };
    else if (isDynamicImport(node)) yield { literal: node.arguments[0], mode: 'import', typesOnly: false };
    else if (
      (ts.isImportDeclaration(node) || ts.isExportDeclaration(node)) &&
      node.moduleSpecifier &&
      ts.isStringLiteral(node.moduleSpecifier)
    ) {
      const typesOnly = ts.isImportDeclaration(node) ? onlyTypesImported(checked, node) : node.isTypeOnly;
      yield { literal: node.moduleSpecifier, mode: 'import', typesOnly };
    }
  }
}

export const modulesUsed = perFile((checked: Checked) => [...modulesIn(checked)]);

/** The module's symbol, if it has types. A `require` gets its types from a declaration of ours after the code. */
export function typedModule({ checker, source }: Checked, literal: ts.StringLiteralLike) {
  const twin = source.statements
    .flatMap((statement) =>
      ts.isImportEqualsDeclaration(statement) && ts.isExternalModuleReference(statement.moduleReference)
        ? statement.moduleReference.expression
        : [],
    )
    .find((other) => ts.isStringLiteral(other) && other.text === literal.text);
  const module = checker.getSymbolAtLocation(isRequireCall(literal.parent) ? (twin ?? literal) : literal);
  const declaration = module?.declarations?.[0];
  // `declare module "x";` makes every import from it `any`.
  return declaration && !(ts.isModuleDeclaration(declaration) && !declaration.body) ? module : undefined;
}

/** A subpath whose types offer values and whose file has none is one that a framework's compiler replaces. */
export function isFilledByCompiler({ env, target }: Checked, specifier: string) {
  const file = env.bundledFileOf(specifier);
  if (
    !file ||
    splitSpecifier(specifier).subpath === '.' ||
    !isJavaScriptFile(file) ||
    (target.name === 'node' && target.certain)
  )
    return false;
  return env.memo(`placeholder:${file}`, () => {
    const text = readText(env.packages, file)!;
    return (
      text.length < 2000 &&
      !/\b(exports?|module|require|import|global(This)?|window|self|prototype)\b/.test(
        text.replace(/(['"`]).*?\1|\/\/.*/g, ''),
      )
    );
  });
}

function subpathCandidates({ env, target }: Checked, literal: ts.StringLiteralLike, entries: string[]) {
  const { name } = splitSpecifier(literal.text);
  const stem = (specifier: string) => specifier.replace(/(\/index)?\.[cm]?js$/, '');
  const folder = stem(literal.text).replace(/[^/]*$/, '');
  // A sibling whose source quotes the missing name is likely to offer it under another, as an alias.
  const siblings = entries.filter((entry) => entry.startsWith(folder) && entry !== name);
  const word = stem(literal.text).slice(folder.length);
  const mentioning =
    siblings.length > 20
      ? new Set(mentionsIn(env, name, `'${word}'`).concat(mentionsIn(env, name, `"${word}"`)))
      : new Set();
  const aliases = mentioning.size ? siblings.filter((entry) => mentioning.has(env.runtimeFileOf(entry))) : [];
  const [closest, ...others] = closestEntryPoints(literal.text, entries, name, 8);
  const ranked = [
    closest,
    ...(aliases.length <= 8 ? closestEntryPoints(literal.text, aliases, name, 2) : []),
    ...others,
  ];
  const distinct = ranked.filter(
    (entry, at): entry is string =>
      Boolean(entry && env.runtimeFileOf(entry)) &&
      ranked.findIndex((other) => other && stem(other) === stem(entry!)) === at,
  );
  // Code for a bundler that left the ending out wants it left out.
  const isBare = (entry: string) =>
    target.name !== 'node' && stem(literal.text) === literal.text && env.bundledFileOf(stem(entry));
  return distinct.slice(0, 6).map((entry) => (isBare(entry) ? stem(entry) : entry));
}

/** Puts first the nearest subpath that exports all that the code imports by name. */
function withImportedNames(
  checked: Checked,
  { parent }: ts.StringLiteralLike,
  candidates: Candidate[],
): Candidate[] {
  const bindings = ts.isImportDeclaration(parent) ? parent.importClause?.namedBindings : undefined;
  const wanted =
    bindings && ts.isNamedImports(bindings)
      ? bindings.elements.map((each) => (each.propertyName ?? each.name).text)
      : [];
  const hasAll = ({ name }: Candidate) => {
    const exported = new Set(indexOfModule(checked, name)?.index.map((entry) => entry.name));
    return wanted.every((each) => exported.has(each));
  };
  const holder = wanted.length ? candidates.find(hasAll) : undefined;
  return candidates.map((each) => (each === holder ? { ...each, score: 1.5, reason: 'exports' } : each));
}

/** An import of one of the project's own files, or `undefined` if the file is there and the target can load it. */
function checkLocal(
  { env, project, rendition, target }: Checked,
  { literal, mode, typesOnly }: ModuleUse,
): Draft | undefined {
  const specifier = literal.text;
  const base = { node: literal, explains: literal, symbol: specifier };
  const local = localFileOf(env.has(project.files), rendition.path, specifier, target.aliases);
  const bundles = target.name !== 'node';
  const notThere: Draft = {
    ...base,
    kind: 'unknown-subpath',
    owner: 'The workspace',
    detail: bundles ? 'a bundler' : 'Node',
  };
  if (local) {
    if (bundles || local.exact || mode === 'require') return undefined;
    const complete = `./${relative(dirname(rendition.path), local.path)}`;
    const candidates = () => [{ name: complete, score: 1, changes: [changeSpecifier(literal, complete)] }];
    return typesOnly ? undefined : { ...notThere, candidates, onlyInNode: `Node needs "${complete}"` };
  }
  if (project.fragment === false) return notThere;
  // Styles and images say nothing about an API, so the code is whole without them.
  return bundles && isAsset(specifier) ? undefined : { ...base, kind: 'missing-file' };
}

/** False for a package of the repository that has not been built, and whose sources could not be found. */
const isLoadable = (env: Environment, name: string) =>
  Object.keys(env.project.sourcePaths ?? {}).some((pattern) => splitSpecifier(pattern).name === name) ||
  env.entryPointsOf(name).some((entry) => env.bundledFileOf(entry));

function checkModule(checked: Checked, use: ModuleUse): Draft | undefined {
  const { env, target, project, rendition } = checked;
  const { literal, mode, typesOnly } = use;
  const specifier = literal.text;
  const module = typedModule(checked, literal);
  const base = { node: literal, explains: literal, symbol: specifier };
  const offer = (names: () => string[]) => () =>
    names().map((name, at) => ({ name, score: 1 - 0.1 * at, changes: [changeSpecifier(literal, name)] }));
  if (/^(data|file):/.test(specifier)) return undefined;
  if (isBuiltin(specifier)) {
    const isAbsent = target.name === 'browser' && target.certain && !typesOnly && !env.installed(specifier);
    return isAbsent
      ? { ...base, kind: 'unknown-subpath', owner: 'A page', detail: 'the browser' }
      : undefined;
  }
  const { name } = splitSpecifier(withoutQuery(specifier));
  const installed = env.installed(name);
  // A project's own declarations may describe any module, and its bundler may load it.
  if (isInPlace(checked) && checked.checker.getSymbolAtLocation(literal)) return undefined;
  if (installed?.isLocal && module) return undefined;
  if (specifier.startsWith('node:')) {
    const builtins = BUILTIN_MODULES.filter((name) => !name.startsWith('_')).map((name) =>
      name.replace('node:', ''),
    );
    return {
      ...base,
      kind: 'unknown-subpath',
      owner: 'Node',
      candidates: offer(() => closestNames(specifier.slice(5), builtins).map((name) => `node:${name}`)),
    };
  }

  const hasAlias = placesOfAlias({ ...target.aliases, '*': [] }, specifier).length > 0;
  if (
    isInPlace(checked) &&
    (installed ? hasAlias && !installed.isLocal && !env.bundledFileOf(specifier) : !isBuiltin(name))
  )
    return specifier.startsWith('#') && env.bundledFileOf(specifier)
      ? undefined
      : unresolvedInPlace(checked, literal);
  if (installed?.isLocal && !isLoadable(env, name)) return { ...base, kind: 'missing-file' };
  const isOwn = localFileOf(env.has(project.files), rendition.path, specifier, target.aliases);
  if (module && !isOwn && typesOnly && originOfFile(module.declarations![0]!.getSourceFile()) !== 'workspace')
    return undefined;
  const isAliased = hasAlias || looksLikeOwnFolder(specifier);
  if (isRelative(specifier) || isOwn || (!env.installed(name) && (isNoPackage(specifier) || isAliased)))
    return module && !isOwn ? { ...base, kind: 'missing-file' } : checkLocal(checked, use);
  if (isBuiltin(name) && !env.installed(name))
    return {
      ...base,
      kind: 'unknown-subpath',
      owner: 'Node',
      candidates: offer(() => closestNames(specifier, BUILTIN_MODULES)),
    };
  if (!env.installed(name)) return { ...base, kind: 'not-installed', symbol: name, install: name };

  const bundled = env.bundledFileOf(withoutQuery(specifier), mode);
  if (
    module &&
    !typesOnly &&
    (literal.parent as ts.ImportDeclaration).importClause &&
    isFilledByCompiler(checked, specifier)
  )
    return { ...base, kind: 'missing-file' };
  const isStyleOrData = bundled && (isAsset(bundled) || isAsset(specifier) || bundled.endsWith('.json'));
  const loaded: Draft | undefined = module || isStyleOrData ? undefined : { ...base, kind: 'untyped-import' };
  if (env.runtimeFileOf(specifier, mode) || (bundled && target.name !== 'node' && target.certain))
    return loaded;
  if (
    !bundled &&
    module &&
    ts.isModuleDeclaration(module.declarations![0]!) &&
    target.name !== 'node' &&
    !env.resolver.manifestIn(env.folderOf(name))?.exports
  )
    return { ...base, kind: 'missing-file' };
  const exact =
    bundled && env.entryPointsOf(name).find((entry) => env.runtimeFileOf(entry, mode) === bundled);
  return {
    ...base,
    kind: 'unknown-subpath',
    owner: labelOf(env, name),
    detail: target.name === 'node' ? 'Node' : 'a bundler',
    lacking: bundled ? undefined : name,
    candidates: () =>
      exact
        ? offer(() => [exact])().map((each) => ({ ...each, reason: 'form' }))
        : withImportedNames(
            checked,
            literal,
            offer(() => subpathCandidates(checked, literal, env.entryPointsOf(name)))(),
          ),
    onlyInNode: bundled && (exact ? `Node needs "${exact}"` : `Node cannot ${mode} "${specifier}"`),
  };
}

/** The packages that the code needs without importing them: its components' framework, or a library for its JSX. */
function checkImplied({ env, rendition, target, nodes }: Checked): Draft[] {
  const jsx = nodes.find(isJsx);
  const name = isComponentFile(rendition.path)
    ? frameworkOf(rendition.path)
    : jsx && !target.jsxSource && !env.project.program && USUAL_JSX_SOURCE;
  const node = jsx ?? nodes.find((each) => rendition.writtenAt(each.getStart()) !== undefined);
  return name && node && !env.installed(name)
    ? [{ kind: 'not-installed', node, symbol: name, install: name }]
    : [];
}

/** The target's own resolution decides whether a module is there: types can promise one that it cannot load. */
export function checkModules(checked: Checked) {
  const drafts = modulesUsed(checked).flatMap((use) => checkModule(checked, use) ?? []);
  return [
    ...drafts,
    ...checkImplied(checked).filter(({ symbol }) => !drafts.some((draft) => draft.symbol === symbol)),
  ];
}
