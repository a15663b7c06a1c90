import { dirname, relative } from 'pathe';
import ts from 'typescript';
import { isIdentifier } from '../core/text.ts';
import { readText } from '../packages/file-view.ts';
import { isBuiltin } from '../packages/node/builtin-names.ts';
import { commonJsExports } from '../packages/node/commonjs-exports.ts';
import { isRelative, type Mode } from '../packages/node/resolve.ts';
import { isDynamicImport, isRequireCall } from './commonjs-style.ts';
import type { Environment } from './environment.ts';
import { nodesIn } from './positions.ts';
import type { ProjectData } from './project.ts';
import { isAsset, localFileOf, withoutQuery } from './setting/specifiers.ts';
import type { Target } from './setting/target.ts';

const { stringify } = JSON;

/** What Vite gives in development, with the run's own variables. */
export const IMPORT_META_ENV =
  "({ MODE: 'development', DEV: true, PROD: false, SSR: false, BASE_URL: '/', ...process.env })";

function assetValue(specifier: string, text: string | undefined) {
  if (/\?raw\b/.test(specifier)) return stringify(text ?? '');
  if (/\.module\.\w+$/.test(specifier)) return 'new Proxy({}, { get: (_styles, name) => String(name) })';
  return specifier.endsWith('.json') ? `JSON.parse(${stringify(text)})` : stringify(withoutQuery(specifier));
}

/** The names that a declaration takes by name, and those that it reads from a namespace. */
function namesTaken(node: ts.Node, file: ts.SourceFile) {
  const bindings = ts.isImportDeclaration(node)
    ? node.importClause?.namedBindings
    : (node as ts.ExportDeclaration).exportClause;
  if (!bindings) return { named: [], read: [] };
  if ('elements' in bindings)
    return { named: bindings.elements.map((each) => (each.propertyName ?? each.name).text), read: [] };
  const isRead = (each: ts.Node) =>
    ts.isPropertyAccessExpression(each) &&
    ts.isIdentifier(each.expression) &&
    each.expression.text === bindings.name.text;
  return {
    named: [],
    read: [...nodesIn(file)].filter(isRead).map((each) => (each as ts.PropertyAccessExpression).name.text),
  };
}

/** Does a bundler's work on imports, with small modules that stand for assets and for CommonJS. */
export function createLinker(
  env: Environment,
  target: Target,
  files: ProjectData['files'],
  compiledPaths: Map<string, string>,
) {
  const shims: Record<string, string> = {};
  const bundles = target.name !== 'node';

  function shim(text: string, ending = 'mjs') {
    const path = `__bundled__/${Object.keys(shims).length}.${ending}`;
    shims[path] = text;
    return path;
  }

  /** A module whose exports are the properties of `whole`. A name that is not there fails as it does in Node. */
  function exposing(
    specifier: string,
    declaration: string,
    { named, read }: ReturnType<typeof namesTaken>,
    isStrict = true,
  ) {
    const usable = (names: string[]) =>
      [...new Set(names)].filter((name) => isIdentifier(name) && name !== 'default');
    const refusal = `new SyntaxError(${stringify(`The requested module '${specifier}' does not provide an export named '`)} + name + "'")`;
    return shim(`${declaration}
export default Object(whole).__esModule === true && 'default' in whole ? whole.default : whole;
for (const name of ${stringify(isStrict ? usable(named) : [])}) if (!(name in Object(whole)) && whole[name] === undefined) throw ${refusal};
${usable([...named, ...read])
  .map((name, at) => `const _${at} = whole.${name}; export { _${at} as ${name} };`)
  .join('\n')}`);
  }

  /** The file to load in place of a specifier, relative to the workspace. `undefined` leaves it to Node. */
  function fileFor(
    from: string,
    specifier: string,
    mode: Mode,
    taken: ReturnType<typeof namesTaken>,
    hasAttributes: boolean,
  ) {
    const local = localFileOf((path) => Object.hasOwn(files, path), from, specifier, target.aliases);
    const inPackage =
      local || isRelative(specifier) || isBuiltin(specifier)
        ? undefined
        : env.bundledFileOf(withoutQuery(specifier), mode, dirname(`${env.root}/${from}`));
    const file = local?.path ?? (inPackage && env.relative(inPackage));
    const isJson = file?.endsWith('.json') && mode === 'import' && !hasAttributes;
    if (bundles && (isJson || /\?\w/.test(specifier) || isAsset(file ?? specifier))) {
      const value = assetValue(
        isJson ? file! : specifier,
        local ? files[local.path] : inPackage && readText(env.packages, inPackage),
      );
      return mode === 'require'
        ? shim(`module.exports = ${value};`, 'cjs')
        : exposing(specifier, `const whole = ${value};`, taken, false);
    }
    if (local) {
      const compiled = compiledPaths.get(local.path) ?? local.path;
      if (bundles && mode === 'import' && compiled.endsWith('.cjs'))
        return exposing(specifier, `import whole from ${stringify(`../${compiled}`)};`, taken);
      return local.exact || bundles || mode === 'require' ? compiled : undefined;
    }
    // Nobody writes the import of the JSX runtime, so it must work under every target.
    if (!inPackage || !(bundles || specifier.endsWith('/jsx-runtime'))) return undefined;
    const seen =
      mode === 'import' &&
      env.memo(`exports:${inPackage}`, () => commonJsExports(inPackage, env.packages, env.resolver));
    const needsInterop =
      seen && (seen.has('default') || [...taken.named, ...taken.read].some((name) => !seen.has(name)));
    if (needsInterop) return exposing(specifier, `import whole from ${stringify(`../${file}`)};`, taken);
    return env.runtimeFileOf(specifier, mode) ? undefined : file;
  }

  const transformerFor =
    (from: string): ts.TransformerFactory<ts.SourceFile> =>
    (context) =>
    (file) => {
      const { factory } = context;
      function relinked(node: ts.Node, literal: ts.StringLiteralLike, mode: Mode, hasAttributes: boolean) {
        const path = fileFor(from, literal.text, mode, namesTaken(node, file), hasAttributes);
        const replacement =
          path && factory.createStringLiteral(`./${relative(dirname(`/${from}`), `/${path}`)}`);
        return ts.visitEachChild(node, (child) => (child === literal && replacement) || child, context);
      }
      function visit(node: ts.Node): ts.Node {
        if (
          (ts.isImportDeclaration(node) || ts.isExportDeclaration(node)) &&
          node.moduleSpecifier &&
          ts.isStringLiteral(node.moduleSpecifier)
        )
          return relinked(node, node.moduleSpecifier, 'import', Boolean(node.attributes));
        if (isDynamicImport(node))
          return relinked(node, node.arguments[0], 'import', node.arguments.length > 1);
        if (isRequireCall(node)) return relinked(node, node.arguments[0], 'require', false);
        if (
          bundles &&
          ts.isPropertyAccessExpression(node) &&
          ts.isMetaProperty(node.expression) &&
          node.name.text === 'env'
        )
          return factory.createIdentifier(IMPORT_META_ENV);
        return ts.visitEachChild(node, visit, context);
      }
      return ts.visitEachChild(file, visit, context);
    };

  return { shims, transformerFor };
}
