import ts from 'typescript';
import { BUILTIN_MODULES, isBuiltin } from '../../packages/node/builtin-names.ts';
import { isRelative } from '../../packages/node/resolve.ts';
import { splitSpecifier } from '../../packages/names.ts';
import { isRequireCall } from '../../symbols/commonjs-style.ts';
import { closestEntryPoints, closestNames } from '../../symbols/similarity.ts';
import { isValue, originOfFile } from '../../symbols/symbol-facts.ts';
import { isDynamicImport } from './bindings.ts';
import { labelOf, type Checked, type Draft } from './draft.ts';
import { changeSpecifier } from './edits.ts';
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

function* modulesUsed(checked: Checked): Generator<ModuleUse> {
  for (const node of checked.nodes) {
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

function subpathCandidates({ env }: Checked, literal: ts.StringLiteralLike, entries: string[]) {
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
  return distinct.slice(0, 4);
}

function checkModule(checked: Checked, { literal, mode, typesOnly }: ModuleUse): Draft | undefined {
  const { env } = checked;
  const specifier = literal.text;
  const module = typedModule(checked, literal);
  const base = { node: literal, explains: literal, symbol: specifier };
  const offer = (names: () => string[]) => () =>
    names().map((name, at) => ({ name, score: 1 - 0.1 * at, changes: [changeSpecifier(literal, name)] }));
  // The compiler knows the workspace's own files.
  if (isRelative(specifier) || /^(data|file):/.test(specifier)) return undefined;
  if (isBuiltin(specifier)) return undefined;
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

  const { name } = splitSpecifier(specifier);
  if (module && typesOnly && originOfFile(module.declarations![0]!.getSourceFile().fileName) !== 'workspace')
    return undefined;
  if (isBuiltin(name) && !env.installed(name))
    return {
      ...base,
      kind: 'unknown-subpath',
      owner: 'Node',
      candidates: offer(() => closestNames(specifier, BUILTIN_MODULES)),
    };
  if (!env.installed(name)) return { ...base, kind: 'not-installed', symbol: name, install: name };
  if (env.runtimeFileOf(specifier, mode)) return module ? undefined : { ...base, kind: 'untyped-import' };
  return {
    ...base,
    kind: 'unknown-subpath',
    owner: labelOf(env, name),
    lacking: name,
    candidates: offer(() => subpathCandidates(checked, literal, env.entryPointsOf(name))),
  };
}

/** Node's resolution decides whether a module is there: types can promise one that it cannot load. */
export const checkModules = (checked: Checked) =>
  [...modulesUsed(checked)].flatMap((use) => checkModule(checked, use) ?? []);
