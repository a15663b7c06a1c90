import ts from 'typescript';
import { isDeclarationFile } from '../packages/archive.ts';
import { commonJsNamesUsedBy, parse } from './commonjs-style.ts';
import { hasDecorators, LEGACY_DECORATORS } from './decorators.ts';
import { nodesIn } from './positions.ts';
import type { Project } from './project.ts';

/** What a runtime is given: JavaScript beside the workspace's other files. */
export interface Compiled {
  entry: string;
  files: Record<string, string>;
  /** By compiled path. */
  sourceMaps: Record<string, { source: string; map: string }>;
  syntaxError?: string;
}

const isTypeScript = (path: string) => /\.([cm]?ts|[jt]sx)$/.test(path) && !isDeclarationFile(path);

const compiledPath = (path: string) =>
  isTypeScript(path) ? path.replace(/\.([cm]?)[jt]sx?$/, '.$1js') : path;

const COMMONJS_VALUES: Record<string, string> = {
  module: '{ exports: {} }',
  exports: '{}',
  require: '__touchstoneCreateRequire(import.meta.url)',
  __dirname: 'import.meta.dirname',
  __filename: 'import.meta.filename',
};

function commonJsPrelude(names: string[]) {
  const declared = Object.entries(COMMONJS_VALUES).filter(([name]) => names.includes(name));
  const main = names.includes('module') ? ' require.main = module;' : '';
  return `import { createRequire as __touchstoneCreateRequire } from "node:module"; const ${declared.map(([name, value]) => `${name} = ${value}`).join(', ')};${main}\n`;
}

/** The compiler drops an import that is never used; Node still loads it, and fails if it is not there. */
function keepUnusedImports(source: ts.SourceFile, isType: (name: string) => boolean) {
  const uses = new Map<string, number>();
  const imported: string[] = [];
  for (const node of nodesIn(source)) {
    if (!ts.isIdentifier(node)) continue;
    uses.set(node.text, (uses.get(node.text) ?? 0) + 1);
    const { parent } = node;
    const binds = ts.isImportClause(parent) || ts.isImportSpecifier(parent) || ts.isNamespaceImport(parent);
    if (binds && parent.name === node && !ts.isTypeOnlyImportDeclaration(parent)) imported.push(node.text);
  }
  const unused = imported.filter((name) => uses.get(name) === 1 && !isType(name));
  return unused.length ? `${source.text}\n;() => [${unused.join(', ')}];` : source.text;
}

export interface EmitFacts {
  jsxImportSource?: string;
  /** Whether what a file imports as `name` is only a type. */
  isType(path: string, name: string): boolean;
  needsLegacyDecorators(path: string): boolean;
}

export function emit(
  files: Project['files'],
  entry: string,
  { jsxImportSource, isType, needsLegacyDecorators }: EmitFacts,
): Compiled {
  const compiled: Compiled = { entry: compiledPath(entry), files: { ...files }, sourceMaps: {} };
  for (const [path, text] of Object.entries(files)) {
    if (!isTypeScript(path)) continue;
    const source = parse(path, text.replace(/^#!/, '//'));
    const kept = keepUnusedImports(source, (name) => isType(path, name));
    const { outputText, sourceMapText, diagnostics } = ts.transpileModule(kept, {
      fileName: path,
      reportDiagnostics: true,
      compilerOptions: {
        // Not ESNext, which would leave `using` and decorators to an engine that may lack them.
        target: ts.ScriptTarget.ES2024,
        module: path.endsWith('.cts') ? ts.ModuleKind.CommonJS : ts.ModuleKind.Preserve,
        jsx: ts.JsxEmit.ReactJSX,
        jsxImportSource,
        rewriteRelativeImportExtensions: true,
        sourceMap: true,
        ...(hasDecorators(source) && needsLegacyDecorators(path) && LEGACY_DECORATORS),
      },
    });
    const problem = diagnostics?.find(({ file }) => file);
    if (problem && path === entry) {
      const { line, character } = problem.file!.getLineAndCharacterOfPosition(problem.start!);
      compiled.syntaxError = `SyntaxError: ${ts.flattenDiagnosticMessageText(problem.messageText, '\n')}\n    at ${path}:${line + 1}:${character + 1}\n`;
    }
    const names = commonJsNamesUsedBy(source);
    const map = JSON.parse(sourceMapText!) as { mappings: string };
    // The prelude takes one line of its own, which is one empty line of mappings.
    if (names.length) map.mappings = `;${map.mappings}`;
    compiled.files[compiledPath(path)] =
      (names.length ? commonJsPrelude(names) : '') + outputText.replace(/\/\/# sourceMappingURL=.*$/, '');
    compiled.sourceMaps[compiledPath(path)] = { source: path, map: JSON.stringify(map) };
  }
  return compiled;
}
