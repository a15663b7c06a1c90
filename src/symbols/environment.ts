import { LRUCache } from 'lru-cache';
import ts from 'typescript';
import type { ReadBlob } from '../packages/archive.ts';
import { entryPoints } from '../packages/entry-points.ts';
import { mountArchives, overlay, readText, type FileView, type MountedView } from '../packages/file-view.ts';
import { createBundlerResolver } from '../packages/node/bundler-resolve.ts';
import { createNodeResolver, type Mode, type NodeResolver } from '../packages/node/resolve.ts';
import { createDocuments, type Documents } from './documents.ts';
import { LIB_FOLDER, NODE_TYPES_FOLDER, type Project, type StandardLibrary } from './project.ts';

const COMPILER_OPTIONS: ts.CompilerOptions = {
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

/** Each environment holds its packages' parsed declarations, which is tens of MB for a large one. */
const ENVIRONMENTS_KEPT = 3;

/** Each purpose has its own language service, so that one does not discard another's program. */
export type Purpose = 'code' | 'lookup' | 'trial' | 'amended' | 'loose';

/** How a program differs from plain TypeScript for Node. */
export interface Setup {
  options?: ts.CompilerOptions;
  /** By path, where a file's name does not tell its language. */
  kinds?: Record<string, ts.ScriptKind>;
}

/** One file in its program. */
export interface Analysis {
  env: Environment;
  service: ts.LanguageService;
  program: ts.Program;
  checker: ts.TypeChecker;
  source: ts.SourceFile;
}

/** One tree of packages as the compiler sees it, under a folder of its own. */
export class Environment {
  readonly packages: MountedView;
  /** The packages with the standard library. */
  readonly view: FileView;
  readonly resolver: NodeResolver;
  readonly bundledFileOf: (specifier: string, mode?: Mode) => string | undefined;
  readonly #services = new Map<Purpose, ReturnType<typeof createService>>();
  readonly #memos = new Map<string, unknown>();

  constructor(
    readonly root: string,
    readonly project: Pick<Project, 'packages' | 'direct'>,
    readonly library: Map<string, string>,
    private readonly documents: Documents,
    readBlob: ReadBlob,
  ) {
    const mounts = project.packages.map(({ path, archive }) => ({ path: `${root}/${path}`, archive }));
    this.packages = mountArchives(mounts, readBlob);
    this.view = overlay(this.packages, library);
    this.resolver = createNodeResolver(this.packages);
    this.bundledFileOf = createBundlerResolver(this.packages, root);
  }

  open(purpose: Purpose, files: Project['files'], path: string, setup: Setup = {}): Analysis {
    if (!this.#services.has(purpose)) this.#services.set(purpose, createService(this, this.documents));
    const { service, use } = this.#services.get(purpose)!;
    const main = path.startsWith('/') ? path : `${this.root}/${path}`;
    use(files, main, setup);
    const program = service.getProgram()!;
    const source = program.getSourceFile(main)!;
    return { env: this, service, program, checker: program.getTypeChecker(), source };
  }

  /** For facts that depend on the packages alone. */
  memo<T>(key: string, compute: () => T): T {
    if (!this.#memos.has(key)) this.#memos.set(key, compute());
    return this.#memos.get(key) as T;
  }

  folderOf = (name: string) => `${this.root}/node_modules/${name}`;

  installed = (name: string) => this.project.packages.find(({ path }) => path === `node_modules/${name}`);

  peersOf = (name: string) => this.resolver.manifestIn(this.folderOf(name))?.peers ?? [];

  entryPointsOf = (name: string) =>
    this.memo(`entries:${name}`, () => {
      const folder = this.folderOf(name);
      return entryPoints(name, this.resolver.manifestIn(folder) ?? {}, this.packages.filesOf(folder));
    });

  /** Where Node would load an import in the workspace from, if it would. */
  runtimeFileOf(specifier: string, mode: Mode = 'import') {
    try {
      return this.resolver.resolve(specifier, `${this.root}/main.ts`, mode);
    } catch {
      return undefined;
    }
  }

  /** The compiler's paths mean nothing to a user. */
  relative = (text: string) => text.replaceAll(`${this.root}/`, '').replace(/^\/(?=node_modules|lib\/)/, '');

  absolute = (path: string) =>
    this.view.kind(`/${path}`) && !this.view.kind(`${this.root}/${path}`)
      ? `/${path}`
      : `${this.root}/${path}`;

  dispose() {
    for (const { service } of this.#services.values()) service.dispose();
    this.documents.forget(this.root);
  }
}

function createService(env: Environment, documents: Documents) {
  let own = new Map<string, string>();
  let view = env.view;
  let roots: string[] = [];
  let options = COMPILER_OPTIONS;
  let generation = 0;
  let kinds: Setup['kinds'] = {};
  let setupKey = '';

  const read = (path: string) => own.get(path) ?? readText(env.view, path);
  const children = (folder: string, kind: string) =>
    view.list(folder).filter((name) => view.kind(`${folder}/${name}`) === kind);

  const host: ts.LanguageServiceHost = {
    getCompilationSettings: () => options,
    getProjectVersion: () => String(generation),
    getScriptFileNames: () => roots,
    // Packages never change. A workspace file is parsed again when its text or the way to read it has.
    getScriptVersion: (path) => (own.has(path) ? setupKey + own.get(path) : ''),
    getScriptKind: (path) => kinds?.[path.slice(env.root.length + 1)] ?? ts.ScriptKind.Unknown,
    getScriptSnapshot: (path) => (view.kind(path) === 'file' ? lazySnapshot(() => read(path)!) : undefined),
    getCurrentDirectory: () => env.root,
    getDefaultLibFileName: () => `${LIB_FOLDER}/${ts.getDefaultLibFileName(options)}`,
    useCaseSensitiveFileNames: () => true,
    readFile: read,
    fileExists: (path) => view.kind(path) === 'file',
    directoryExists: (path) => view.kind(path) === 'directory',
    getDirectories: (folder) => children(folder.replace(/\/$/, ''), 'directory'),
  };
  const service = ts.createLanguageService(host, documents.registry);

  function use(files: Project['files'], main: string, setup: Setup) {
    const next = new Map(Object.entries(files).map(([name, text]) => [`${env.root}/${name}`, text]));
    next.set(`${env.root}/package.json`, '{"type":"module"}');
    const sameSetup = setupKey === JSON.stringify(setup);
    const sameNames = sameSetup && next.size === own.size && [...next.keys()].every((name) => own.has(name));
    if (sameNames && roots[0] === main && [...next].every(([name, text]) => own.get(name) === text)) return;

    // A program is reused with its failed resolutions, which a new file may have mended.
    if (!sameNames) service.cleanupSemanticCache();
    own = next;
    view = overlay(env.view, own);
    roots = [main, ...[...own.keys()].filter((name) => name !== main && name.endsWith('.d.ts'))];
    options = { ...COMPILER_OPTIONS, ...setup.options };
    kinds = setup.kinds;
    setupKey = JSON.stringify(setup);
    generation++;
  }
  return { service, use };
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

export type Environments = (project: Environment['project']) => Environment;

/** Workspaces with the same packages share one environment, and all share the parsed standard library. */
export function createEnvironments(standardLibrary: StandardLibrary, readBlob: ReadBlob): Environments {
  const library = new Map(Object.entries(standardLibrary));
  const documents = createDocuments();
  const kept = new LRUCache<string, Environment>({ max: ENVIRONMENTS_KEPT, dispose: (env) => env.dispose() });
  let made = 0;
  return ({ packages, direct }) => {
    const key =
      [...direct, ...packages.map(({ path, integrity }) => `${path}#${integrity}`)].join() || 'empty';
    let env = kept.get(key);
    if (!env)
      kept.set(
        key,
        (env = new Environment(`/p${++made}`, { packages, direct }, library, documents, readBlob)),
      );
    return env;
  };
}
