import ts from 'typescript';
import { specifiersIn } from '../pasted/imports.ts';

/** Each new text stays in the checker's memory, so a fresh program is due after this many. */
const MAX_RECHECKS = 40;
const DECLARES_FOR_OTHERS = /\bdeclare\s+(global|module)\b|\/\/\/\s*<reference\b/;

/** Two of a program's methods that its types leave out. TypeScript's version is pinned, and a test holds them. */
interface Internals {
  getResolvedModule(
    file: ts.SourceFile,
    ...rest: unknown[]
  ): ts.ResolvedModuleWithFailedLookupLocations | undefined;
  getSuggestionDiagnostics(file: ts.SourceFile): ts.DiagnosticWithLocation[];
}

/** In JavaScript, `user.id = 1` declares a global `user` where nothing else does. */
const addsGlobals = (source: ts.SourceFile) =>
  Boolean((source as { jsGlobalAugmentations?: unknown }).jsGlobalAugmentations);

/**
 * Checks new texts of a module with a program that has its old one. A new program means a new checker, which must
 * work out every type of every package again, and that is most of the time that a check after an edit takes.
 * Files that import the module keep seeing its old text, which can matter only to the project's own types.
 */
export function createRechecker(program: ts.Program, host: ts.ModuleResolutionHost) {
  const own = program as ts.Program & Internals;
  const { getResolvedModule } = own;
  const resolvers = new Map<ts.SourceFile, Internals>();
  own.getResolvedModule = (file, ...rest) =>
    (resolvers.get(file)?.getResolvedModule ?? getResolvedModule)(file, ...rest);

  /** `undefined` if the text changes the program: it adds declarations, drops an import, or imports a file that is not in it. */
  return function recheck(path: string, text: string, kind?: ts.ScriptKind) {
    const old = program.getSourceFile(path);
    if (!old || resolvers.size >= MAX_RECHECKS || DECLARES_FOR_OTHERS.test(`${old.text}\n${text}`))
      return undefined;
    const imported = specifiersIn(text);
    // What a module adds to other modules' types would stay.
    if (!specifiersIn(old.text).every((specifier) => imported.includes(specifier))) return undefined;
    // The checker keeps its complaints by the name of their file.
    const name = path.replace(/\.\w+$/, `.__${resolvers.size}$&`);
    const options = {
      ...program.getCompilerOptions(),
      noResolve: true,
      noLib: true,
      lib: undefined,
      types: [],
    };
    const resolved: string[] = [];
    const alone = ts.createProgram([name], options, {
      ...host,
      getSourceFile: (file, how) =>
        file === name ? ts.createSourceFile(name, text, how, false, kind) : undefined,
      resolveModuleNameLiterals: (literals, from, _redirect, _options, file) =>
        literals.map((literal) => {
          const mode = ts.getModeForUsageLocation(file, literal, options);
          const found = ts.resolveModuleName(literal.text, from, options, host, undefined, undefined, mode);
          const { resolvedFileName = '', isExternalLibraryImport } = found.resolvedModule ?? {};
          const isRead =
            /\.([cm]?tsx?|json)$/.test(resolvedFileName) ||
            (resolvedFileName && !isExternalLibraryImport && options.allowJs);
          if (isRead) resolved.push(resolvedFileName);
          return found;
        }),
      getCurrentDirectory: program.getCurrentDirectory,
      getCanonicalFileName: (file) => file,
      useCaseSensitiveFileNames: () => true,
      getDefaultLibFileName: () => '',
      getNewLine: () => '\n',
      writeFile() {},
    }) as ts.Program & Internals;
    const source = alone.getSourceFile(name);
    if (
      !source ||
      !ts.isExternalModule(old) ||
      !ts.isExternalModule(source) ||
      !resolved.every(program.getSourceFile)
    )
      return undefined;
    // Making a checker is what binds a file.
    alone.getTypeChecker();
    if (addsGlobals(old) || addsGlobals(source)) return undefined;
    resolvers.set(source, alone);
    return {
      source,
      diagnostics: {
        getSyntacticDiagnostics: () => [...alone.getSyntacticDiagnostics(source)],
        getSemanticDiagnostics: () => [...program.getSemanticDiagnostics(source)],
        getSuggestionDiagnostics: () => own.getSuggestionDiagnostics(source),
      },
    };
  };
}
