import { join } from 'pathe';
import ts from 'typescript';
import { isDeclarationFile } from '../packages/archive.ts';
import { overlay, readText } from '../packages/file-view.ts';
import { WHOLE, type Documents } from './documents.ts';
import type { Environment } from './environment.ts';
import { LIB_FOLDER, NODE_TYPES_FOLDER } from './project.ts';
import { createRechecker } from './recheck.ts';
import { render } from './renditions/render.ts';

/** How a snippet is compiled, unless its target says otherwise. */
export const SNIPPET_OPTIONS: ts.CompilerOptions = {
  strict: true,
  target: ts.ScriptTarget.ESNext,
  module: ts.ModuleKind.NodeNext,
  moduleResolution: ts.ModuleResolutionKind.NodeNext,
  moduleDetection: ts.ModuleDetectionKind.Force,
  jsx: ts.JsxEmit.Preserve,
  resolveJsonModule: true,
  allowUmdGlobalAccess: true,
  allowJs: true,
  checkJs: true,
  allowImportingTsExtensions: true,
  skipLibCheck: true,
  noEmit: true,
  // Without Node's types, a package's references to Buffer or streams accept anything.
  types: ['node'],
  typeRoots: [NODE_TYPES_FOLDER.replace(/\/node$/, '')],
};

/** How a program differs from what its project has by default. */
export interface Setup {
  options?: ts.CompilerOptions;
  /** By path, where a file's name does not tell its language. */
  kinds?: Record<string, ts.ScriptKind>;
}

/** The service asks for a snapshot of every file on every change, and reads only the new ones. */
function lazySnapshot(load: () => string): ts.IScriptSnapshot {
  let text: string | undefined;
  return {
    getText: (start, end) => (text ??= load()).slice(start, end),
    getLength: () => (text ??= load()).length,
    getChangeRange: () => undefined,
  };
}

/** A language service over a project, with a request's files laid over it. `fixedRoots` are in each of its programs. */
export function createService(env: Environment, documents: Documents, fixedRoots: string[]) {
  const { project } = env;
  const isFixed = new Set(fixedRoots);
  let own = new Map<string, string>();
  let view = env.view;
  let addedRoots: string[] = [];
  let options: ts.CompilerOptions = {};
  let generation = 0;
  /** Changes with all of a request but the texts of its files. */
  let layout = 0;
  let kinds = new Map<string, ts.ScriptKind>();
  let setupKey = '';

  /** The project's component that the compiler is looking for under the name of a script. */
  function componentBehind(path: string) {
    const component = /^(?!.*\/node_modules\/)(.*\.(vue|svelte))\.ts$/.exec(path)?.[1];
    return component && !view.kind(path) && view.kind(component) === 'file' ? component : undefined;
  }
  function renditionBehind(path: string) {
    const component = componentBehind(path);
    return component ? render(env, component, readText(view, component) ?? '', true) : undefined;
  }

  const isFile = (path: string) => view.kind(path) === 'file' || renditionBehind(path) !== undefined;
  const read = (path: string) => own.get(path) ?? renditionBehind(path)?.text ?? readText(view, path);

  const editsNow = () => `${generation} ${project.view.generation()}`;
  const host: ts.LanguageServiceHost = {
    getCompilationSettings: () => options,
    getProjectVersion: editsNow,
    getScriptFileNames: () => [...fixedRoots, ...addedRoots],
    // A request's file is parsed again when its text or the way to read it has changed.
    getScriptVersion(path) {
      if (own.has(path)) return setupKey + own.get(path);
      if (env.library.has(path)) return addedRoots.includes(path) ? WHOLE : '';
      return project.view.versionOf(componentBehind(path) ?? path);
    },
    getScriptKind: (path) => kinds.get(path) ?? renditionBehind(path)?.kind ?? ts.ScriptKind.Unknown,
    getScriptSnapshot: (path) => (isFile(path) ? lazySnapshot(() => read(path) ?? '') : undefined),
    getCurrentDirectory: () => project.home,
    getDefaultLibFileName: () => `${LIB_FOLDER}/${ts.getDefaultLibFileName(options)}`,
    useCaseSensitiveFileNames: () => true,
    readFile: read,
    fileExists: isFile,
    realpath: project.view.realPath,
    directoryExists: (path) => view.kind(path) === 'directory',
    getDirectories(written) {
      const folder = written.replace(/\/$/, '');
      return view.list(folder).filter((name) => view.kind(`${folder}/${name}`) === 'directory');
    },
  };
  const service = ts.createLanguageService(host, documents.registry);

  function use(files: Record<string, string>, main: string, setup: Setup) {
    const placed = <T>(byName: Record<string, T> = {}) =>
      new Map(Object.entries(byName).map(([name, value]) => [join(project.root, name), value]));
    const next = placed(files);
    const chosen = { ...(project.program?.options ?? SNIPPET_OPTIONS), ...setup.options };
    if (!project.program && chosen.moduleResolution === ts.ModuleResolutionKind.NodeNext)
      next.set(`${project.home}/package.json`, env.manifestAsModule());
    const roots = [...new Set([main, ...[...next.keys()].filter(isDeclarationFile)])].filter(
      (path) => !isFixed.has(path),
    );
    const sameSetup = setupKey === JSON.stringify(setup);
    const sameNames = sameSetup && next.size === own.size && [...next.keys()].every((name) => own.has(name));
    const sameTexts = sameNames && [...next].every(([name, text]) => own.get(name) === text);
    const sameRoots = roots.join() === addedRoots.join();
    if (sameTexts && sameRoots) return;
    if (!sameNames || !sameRoots) layout++;

    // A program is reused with its failed resolutions, which a new file may have mended.
    const isThere = (names: Map<string, string>, others: Map<string, string>) =>
      [...names.keys()].every((name) => others.has(name) || env.view.kind(name));
    if (!sameSetup || !isThere(next, own) || !isThere(own, next)) service.cleanupSemanticCache();
    own = next;
    view = overlay(env.view, own);
    addedRoots = roots;
    options = {
      ...chosen,
      ...(project.sourcePaths && { paths: { ...project.sourcePaths, ...chosen.paths } }),
    };
    kinds = placed(setup.kinds);
    setupKey = JSON.stringify(setup);
    generation++;
  }

  /** The last program, with the version that each file had in it which can be edited. */
  let last:
    | {
        program: ts.Program;
        state: string;
        edits: string;
        versions: [string, string][];
        recheck?: ReturnType<typeof createRechecker>;
      }
    | undefined;

  /** All that may differ between two programs, but for edits: to files on disk in a project, and to a snippet's own. */
  const stateNow = () => (project.program ? `${generation}` : `${layout} ${project.view.generation()}`);

  /**
   * A snippet's checker is kept only from one faultless text to the next. A checker tells some faults only once, and words
   * others by what it has seen before. And another file of the user's might import the snippet.
   */
  const isSafeToKeep = ({ program, versions }: NonNullable<typeof last>, main: string) =>
    versions.every(([path]) => path === main || isDeclarationFile(path)) &&
    !program.getSemanticDiagnostics(program.getSourceFile(main)).length;

  /** The file with its new text in the last program, if no other file has changed since that was made. */
  function rechecked(main: string) {
    if (last?.state !== stateNow() || last.edits === editsNow() || componentBehind(main)) return undefined;
    const edited = last.versions.filter(([path, version]) => host.getScriptVersion(path) !== version);
    if (edited.length !== 1 || edited[0]![0] !== main) return undefined;
    if (!project.program && !isSafeToKeep(last, main)) return undefined;
    last.recheck ??= createRechecker(last.program, { ...host, useCaseSensitiveFileNames: true });
    const again = last.recheck(main, read(main) ?? '', kinds.get(main));
    if (!again || (!project.program && again.diagnostics.getSemanticDiagnostics().length)) return undefined;
    return { service: { ...service, ...again.diagnostics }, program: last.program, source: again.source };
  }

  function analysisOf(main: string, mayRecheck: boolean) {
    const again = mayRecheck && rechecked(main);
    if (again) return again;
    const program = service.getProgram()!;
    if (last?.program !== program) {
      const paths = program
        .getSourceFiles()
        .map(({ fileName }) => fileName)
        .filter((path) => own.has(path) || !isDeclarationFile(path));
      last = {
        program,
        state: stateNow(),
        edits: editsNow(),
        versions: paths.map((path) => [path, host.getScriptVersion(path)]),
      };
    }
    return { service, program, source: program.getSourceFile(main)! };
  }

  return { service, use, analysisOf, isOwn: (path: string) => own.has(path) };
}
