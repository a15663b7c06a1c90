import ts from 'typescript';
import { Failure } from '../core/failure.ts';
import { readText } from '../packages/file-view.ts';
import { withTypedRequire } from './commonjs-style.ts';
import { complete } from './complete.ts';
import { LEGACY_DECORATORS, needsLegacyDecorators } from './decorators.ts';
import { describeSymbol } from './describe.ts';
import * as editor from './editor.ts';
import { emit } from './emit.ts';
import { jsxSourceOf, type Environments, type Purpose } from './environment.ts';
import { listSymbols } from './list.ts';
import type { ListRequest } from './listing.ts';
import { openModule } from './module.ts';
import { nodesIn } from './positions.ts';
import { importsTypeAsValue } from './symbol-facts.ts';
import { isSourceFile, type Position, type Project } from './project.ts';
import { surfaceOf } from './surface.ts';

export function analyse(
  environments: Environments,
  project: Project,
  path: string,
  purpose: Purpose = 'code',
) {
  const env = environments(project);
  const text = project.files[path];
  if (!isSourceFile(path)) throw new Failure('INVALID_INPUT', `${path} is not TypeScript or JavaScript.`);
  if (text !== undefined)
    return env.open(purpose, { ...project.files, [path]: withTypedRequire(path, text) }, path);
  // A package's own file, opened by going to a definition.
  return env.open('lookup', {}, env.absolute(path));
}

const syntaxErrorsIn = (fileName: string, text: string) =>
  ts.transpileModule(text, {
    fileName,
    reportDiagnostics: true,
    compilerOptions: { jsx: ts.JsxEmit.Preserve },
  }).diagnostics!.length;

function topLevelNames(code: string) {
  const source = ts.createSourceFile('a.tsx', code, ts.ScriptTarget.Latest);
  const names = new Set<string>();
  function visit(node: ts.Node) {
    const { name } = node as ts.NamedDeclaration;
    const declares = ts.isStatement(node) || ts.isImportClause(node) || ts.isImportSpecifier(node);
    const binds = ts.isVariableDeclaration(node) || ts.isBindingElement(node);
    if (name && (declares || binds || ts.isNamespaceImport(node))) {
      if (ts.isIdentifier(name)) names.add(name.text);
      else name.forEachChild(visit);
    }
    if (!binds && (!ts.isStatement(node) || ts.isVariableStatement(node) || ts.isImportDeclaration(node)))
      node.forEachChild(visit);
  }
  source.forEachChild(visit);
  return [...names];
}

/** The compiler's answers. `list` and `describe` give `untyped` for a module that only a run can tell about. */
export function createSymbols(environments: Environments) {
  const at =
    <A extends unknown[], R>(
      query: (analysis: ReturnType<typeof analyse>, position: Position, ...rest: A) => R,
    ) =>
    (project: Project, path: string, position: Position, ...rest: A) =>
      query(analyse(environments, project, path), position, ...rest);

  return {
    list(project: Project, request: ListRequest) {
      const module = openModule(environments(project), project.files, request.module, {
        plugins: Boolean(request.query),
      });
      return module.exports
        ? listSymbols(module, module.exports, request)
        : { untyped: true as const, version: module.version };
    },
    describe(project: Project, specifier: string, path: string, maxChars?: number) {
      const module = openModule(environments(project), project.files, specifier, { plugins: true });
      return module.exports
        ? describeSymbol(module, module.exports, path, maxChars)
        : { untyped: true as const, version: module.version };
    },
    /** For comparing versions. `undefined` for a module without types. */
    surface(project: Project, specifier: string) {
      const module = openModule(environments(project), {}, specifier);
      return module.exports && surfaceOf(module.checker, module.exports);
    },
    complete: at(complete),
    hover: at(editor.hover),
    completions: at(editor.completions),
    completionDetails: at(editor.completionDetails),
    signatureHelp: at(editor.signatureHelp),
    definitions: at(editor.definitions),
    emit: (project: Project, entry: string) =>
      emit(project.files, entry, {
        jsxImportSource: jsxSourceOf(environments(project)),
        needsLegacyDecorators: (path) => needsLegacyDecorators(analyse(environments, project, path)),
        isType(path, name) {
          const { checker, source } = analyse(environments, project, path);
          return [...nodesIn(source)].some(
            (node) => importsTypeAsValue(checker, node) && node.getLastToken()?.getText() === name,
          );
        },
      }),
    /** What a tsconfig.json must say for other tools to compile the file as we do. */
    inferredOptions: (project: Project, path: string) => ({
      jsxImportSource: jsxSourceOf(environments(project)),
      ...(needsLegacyDecorators(analyse(environments, project, path)) && LEGACY_DECORATORS),
    }),
    entryPoints: (project: Project, name: string) => environments(project).entryPointsOf(name),
    readInstalledFile(project: Project, path: string) {
      const env = environments(project);
      return readText(env.view, env.absolute(path));
    },
    needsJsx: (code: string) => syntaxErrorsIn('a.ts', code) > syntaxErrorsIn('a.tsx', code),
    topLevelNames,
    /** Parses the standard library before anyone waits for it. */
    warmUp() {
      const { service, source } = analyse(
        environments,
        { packages: [], direct: [], files: { 'main.ts': 'console.log(process.argv);' } },
        'main.ts',
      );
      service.getSemanticDiagnostics(source.fileName);
    },
  };
}
