import ts from 'typescript';
import { withoutHashbang } from '../core/text.ts';
import { isDeclarationFile } from '../packages/archive.ts';
import type { Installation } from '../packages/installer.ts';
import { specifiersIn } from '../pasted/imports.ts';
import { analyse } from './analyse.ts';
import { commonJsNamesUsedBy, commonJsPrelude, isWhollyCommonJs, parse } from './commonjs-style.ts';
import { hasDecorators, LEGACY_DECORATORS, needsLegacyDecorators } from './decorators.ts';
import type { Environments } from './environment.ts';
import { harnessFor, type Harness } from './harness.ts';
import { createLinker } from './link.ts';
import { nodesIn } from './positions.ts';
import { componentNamedBy, isComponentFile, isScriptFile, type ProjectData } from './project.ts';
import { frameworkOf } from './renditions/components.ts';
import { OWN_JSX_COMPILER } from './setting/frameworks.ts';
import { localFileOf } from './setting/specifiers.ts';
import { filesReachedFrom, isJsx, targetOf, type Target } from './setting/target.ts';
import { importsTypeAsValue } from './symbol-facts.ts';
import { hoistForJest, hoistForVitest, staysModuleInJest } from './tests/hoisting.ts';

/** What a runtime is given: JavaScript beside the workspace's other files. */
export interface Compiled {
  entry: string;
  files: Record<string, string>;
  /** By compiled path. */
  sourceMaps: Record<string, { source: string; map: string }>;
  syntaxError?: string;
  harness?: Harness;
  /** A tool without which the program cannot run. */
  needs?: string;
  /** For a project on disk, the packages that it needs from there. */
  installation?: Pick<Installation, 'lockfile' | 'packages'>;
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

function toolNeededBy({ testRunner, jsxSource = '' }: Target, reached: string[], hasJsx: boolean) {
  const component = reached.map(componentNamedBy).find(isComponentFile);
  if (testRunner) return `the test runner of ${testRunner.title}`;
  if (component) return `the compiler of ${frameworkOf(component)} and a page`;
  if (hasJsx && OWN_JSX_COMPILER.includes(jsxSource)) return `the JSX compiler of ${jsxSource}`;
}

/** The workspace as Node can run it. Under a bundler's target, imports are rewritten to what Node can load. */
export function emit(environments: Environments, project: ProjectData, entry: string): Compiled {
  const { files } = project;
  const env = environments({ ...project, inPlace: false }, entry);
  if (env.project.standAlone) {
    const { data, lockfile } = env.project.standAlone(project, entry);
    return { ...emit(environments, data, entry), installation: { lockfile, packages: data.packages } };
  }
  const target = targetOf(env, project, entry);
  const harness = harnessFor(env, files, entry, target);
  const sources = new Map(
    Object.entries(files)
      .filter(([path]) => isScriptFile(path) && !isDeclarationFile(path))
      .map(([path, text]) => [path, parse(path, withoutHashbang(text))]),
  );
  const runner = harness?.tests?.runner;
  const isMadeCommonJs = (path: string) =>
    runner === 'jest' && !harness?.jsxFor && !staysModuleInJest(sources.get(path)!);
  // An entry that is named as TypeScript is always an ES module, whatever it is written as.
  const isCommonJs = (path: string) =>
    /\.c[jt]s$/.test(path) ||
    isMadeCommonJs(path) ||
    (/\.[jt]sx?$/.test(path) &&
      (path !== entry || /\.jsx?$/.test(path)) &&
      isWhollyCommonJs(sources.get(path)!));
  const compiledPaths = new Map<string, string>();
  const taken = new Set<string>();
  for (const path of sources.keys()) {
    const usual = isCommonJs(path)
      ? path.replace(/\.c?[jt]sx?$/, '.cjs')
      : path.replace(/\.(m?)[jt]sx?$/, '.$1js');
    // Under Jest `sum.js` and `sum.ts` would both become `sum.cjs`.
    const isTaken = isMadeCommonJs(path) && usual !== path && (taken.has(usual) || sources.has(usual));
    compiledPaths.set(path, isTaken ? `${path}.cjs` : usual);
    taken.add(usual);
  }
  const compiled: Compiled = {
    entry: compiledPaths.get(entry) ?? (harness ? entry : `${entry}.js`),
    files: { ...files },
    sourceMaps: {},
  };
  const linker = createLinker(env, target, files, compiledPaths);
  const analysisOf = (path: string) => analyse(environments, project, path, { target });
  const hasJsx = (path: string) => sources.has(path) && [...nodesIn(sources.get(path)!)].some(isJsx);
  // A decorator of a class fits both kinds, but injection by type works only with the older one.
  const readsMetadata = Boolean(env.installed('reflect-metadata'));
  const hasJsxRuntime = target.jsxSource && env.bundledFileOf(`${target.jsxSource}/jsx-runtime`);

  /** JavaScript that Node can load as it is must run as it is. */
  function isReady(path: string, source: ts.SourceFile) {
    const imported = specifiersIn(source.text).map(
      (each) => localFileOf((file) => sources.has(file), path, each, {})?.path,
    );
    const keepsNames = [path, ...imported].every((file) => !file || compiledPaths.get(file) === file);
    return target.name === 'node' && keepsNames && !hasJsx(path) && !commonJsNamesUsedBy(source).length;
  }

  for (const [path, source] of sources) {
    if (!runner && isReady(path, source)) continue;
    const forHarness = runner ? [runner === 'jest' ? hoistForJest : hoistForVitest] : [];
    const kept = keepUnusedImports(source, (name) => {
      const analysis = analysisOf(path);
      return [...nodesIn(analysis.source)].some(
        (node) => importsTypeAsValue(analysis.checker, node) && node.getLastToken()?.getText() === name,
      );
    });
    const { outputText, sourceMapText, diagnostics } = ts.transpileModule(kept, {
      fileName: path,
      reportDiagnostics: true,
      // A harness links modules as it loads them.
      transformers: { after: harness ? forHarness : [linker.transformerFor(path)] },
      compilerOptions: {
        // Not ESNext, which would leave `using` and decorators to an engine that may lack them.
        target: ts.ScriptTarget.ES2024,
        module:
          isCommonJs(path) && (path.endsWith('.cts') || hasJsx(path) || isMadeCommonJs(path))
            ? ts.ModuleKind.CommonJS
            : ts.ModuleKind.Preserve,
        // React has no jsx-runtime before 16.14.
        jsx: harness?.jsxFor ? ts.JsxEmit.Preserve : hasJsxRuntime ? ts.JsxEmit.ReactJSX : ts.JsxEmit.React,
        jsxImportSource: hasJsxRuntime ? target.jsxSource : undefined,
        alwaysStrict: !isCommonJs(path),
        sourceMap: true,
        ...(hasDecorators(source) &&
          (readsMetadata || needsLegacyDecorators(analysisOf(path))) &&
          LEGACY_DECORATORS),
      },
    });
    const problem = diagnostics?.find(({ file }) => file);
    if (problem && path === entry) {
      const { line, character } = problem.file!.getLineAndCharacterOfPosition(problem.start!);
      compiled.syntaxError = `SyntaxError: ${ts.flattenDiagnosticMessageText(problem.messageText, '\n')}\n    at ${path}:${line + 1}:${character + 1}\n`;
    }
    // Node must refuse a broken file, and never run the compiler's guess at it.
    if (problem && compiledPaths.get(path) === path) continue;
    const names = isCommonJs(path) ? [] : commonJsNamesUsedBy(source);
    const map = JSON.parse(sourceMapText!) as { mappings: string };
    // The prelude takes one line of its own, which is one empty line of mappings.
    if (names.length) map.mappings = `;${map.mappings}`;
    compiled.files[compiledPaths.get(path)!] =
      (names.length ? commonJsPrelude(names) : '') + outputText.replace(/\/\/# sourceMappingURL=.*$/, '');
    compiled.sourceMaps[compiledPaths.get(path)!] = { source: path, map: JSON.stringify(map) };
  }
  if (harness)
    return { ...compiled, harness: { ...harness, compiledPaths: Object.fromEntries(compiledPaths) } };
  const reached = filesReachedFrom(files, entry, target.aliases);
  return {
    ...compiled,
    files: { ...compiled.files, ...linker.shims },
    needs: toolNeededBy(target, reached, reached.some(hasJsx)),
  };
}
