import { LRUCache } from 'lru-cache';
import { join, relative } from 'pathe';
import type ts from 'typescript';
import { z } from 'zod';
import { jsonIfValid } from '../core/json.ts';
import { isDeclarationFile, isLarge, type ReadBlob } from '../packages/archive.ts';
import { entryPoints } from '../packages/entry-points.ts';
import { overlay, readText, type FileView } from '../packages/file-view.ts';
import { createBundlerResolver } from '../packages/node/bundler-resolve.ts';
import { createNodeResolver, type Mode, type NodeResolver } from '../packages/node/resolve.ts';
import { createDocuments, type Documents } from './documents.ts';
import { createService, type Setup } from './language-service.ts';
import type { OpenFolder, Project, ProjectData, ProjectView, StandardLibrary } from './project.ts';
import { countAsPackages, packageInPath } from './symbol-facts.ts';
import { tarballKeyOf, tarballProject } from './tarball-project.ts';

/** Each environment holds its packages' parsed declarations, which is tens of MB for a large one. */
const ENVIRONMENTS_KEPT = 3;

/** Each purpose has its own language service, so that one does not discard another's program. */
export type Purpose = 'code' | 'lookup' | 'search' | 'trial' | 'amended' | 'loose';

/** One file in its program. */
export interface Analysis {
  env: Environment;
  service: ts.LanguageService;
  program: ts.Program;
  checker: ts.TypeChecker;
  source: ts.SourceFile;
}

/** One project as the compiler sees it. */
export class Environment {
  readonly root: string;
  /** The project's files and packages. */
  readonly packages: ProjectView;
  /** Those, with the standard library. */
  readonly view: FileView;
  readonly resolver: NodeResolver;
  readonly bundledFileOf: ReturnType<typeof createBundlerResolver>;
  readonly installed: Project['installed'];
  readonly #services = new Map<Purpose, ReturnType<typeof createService>>();
  readonly #memos = new Map<string, unknown>();

  constructor(
    readonly project: Project,
    readonly library: Map<string, string>,
    private readonly documents: Documents,
  ) {
    this.root = project.root;
    this.packages = project.view;
    this.view = overlay(this.packages, library);
    this.resolver = createNodeResolver(this.packages);
    this.bundledFileOf = createBundlerResolver(this.packages, project.home);
    this.installed = project.installed;
  }

  open(
    purpose: Purpose,
    files: ProjectData['files'],
    path: string,
    setup: Setup = {},
    mayRecheck = false,
  ): Analysis {
    if (!this.#services.has(purpose)) {
      const roots = this.project.program?.roots ?? [];
      // One name can be looked up without the files that its own does not import.
      const needed = purpose === 'lookup' || purpose === 'search' ? roots.filter(isDeclarationFile) : roots;
      this.#services.set(purpose, createService(this, this.documents, needed));
    }
    const { use, analysisOf, isOwn } = this.#services.get(purpose)!;
    const main = path.startsWith('/') ? path : join(this.root, path);
    use(files, main, setup);
    const { service, program, source } = analysisOf(main, mayRecheck);
    const { packageOf } = this.project;
    countAsPackages(
      packageOf && ((other) => (other === source || isOwn(other.fileName) ? undefined : packageOf(other))),
    );
    return { env: this, service, program, checker: program.getTypeChecker(), source };
  }

  /** For facts that depend on the packages alone. */
  memo<T>(key: string, compute: () => T): T {
    if (!this.#memos.has(key)) this.#memos.set(key, compute());
    return this.#memos.get(key) as T;
  }

  /** Whether a path names one of a request's files, or one of the project's own beneath them. */
  has = (files: ProjectData['files']) => (path: string) =>
    Object.hasOwn(files, path) ||
    (!path.includes('node_modules/') && this.packages.kind(join(this.root, path)) === 'file');

  /** The path of a file that we add beside the package.json, from where it finds the same packages as the code. */
  atHome = (name: string) => relative(this.root, join(this.project.home, name));

  /** A snippet is an ES module, whatever the package round it is. */
  manifestAsModule = () =>
    this.memo('manifest', () => {
      const text = readText(this.packages, `${this.project.home}/package.json`);
      return JSON.stringify({ ...jsonIfValid(z.looseObject({}), text), type: 'module' });
    });

  folderOf = (name: string) => this.installed(name)?.folder ?? `${this.project.home}/node_modules/${name}`;

  peersOf = (name: string) => this.resolver.manifestIn(this.folderOf(name))?.peers ?? [];

  entryPointsOf = (name: string) =>
    this.memo(`entries:${name}`, () => {
      const folder = this.folderOf(name);
      return entryPoints(name, this.resolver.manifestIn(folder) ?? {}, this.packages.filesOf(folder));
    });

  /** Where Node would load an import in the workspace from, if it would. */
  runtimeFileOf(specifier: string, mode: Mode = 'import') {
    try {
      return this.resolver.resolve(specifier, `${this.project.home}/main.ts`, mode);
    } catch {
      return undefined;
    }
  }

  /** The compiler's paths mean nothing to a user, and neither do those in a package manager's store. */
  relative(text: string) {
    const name = packageInPath(text);
    const folder = name && this.installed(name)?.folder;
    return (folder ? text.replaceAll(`${folder}/`, `node_modules/${name}/`) : text)
      .replaceAll(`${this.root}/`, '')
      .replace(/^\/(?=node_modules|lib\/)/, '');
  }

  absolute(path: string) {
    const name = /^node_modules\/((?:@[^/]+\/)?[^/]+)\//.exec(path)?.[1];
    const own = name
      ? path.replace(`node_modules/${name}`, () => this.folderOf(name))
      : join(this.root, path);
    return this.library.has(`/${path}`) && !this.view.kind(own) ? `/${path}` : own;
  }

  dispose() {
    for (const { service } of this.#services.values()) service.dispose();
    this.documents.release();
  }
}

/** The environment for a request, and for the file of it that `path` names. */
export type Environments = (data: ProjectData, path?: string) => Environment;

export interface EnvironmentOptions {
  /** Only Node has a disk. */
  openFolder?: OpenFolder;
  /** How many are kept. */
  kept?: number;
}

/** Requests about the same project share one environment, and all share the parsed standard library. */
export function createEnvironments(
  standardLibrary: StandardLibrary,
  readBlob: ReadBlob,
  { openFolder, kept: max = ENVIRONMENTS_KEPT }: EnvironmentOptions = {},
) {
  const library = new Map(Object.entries(standardLibrary.texts));
  const documents = createDocuments(standardLibrary.deferrals);
  const kept = new LRUCache<string, Environment>({ max, dispose: (env) => env.dispose() });
  const large = new Set<string>();
  let made = 0;
  const environments: Environments = (data, path) => {
    const onDisk = data.folder === undefined ? undefined : openFolder!(data, path);
    const key = onDisk?.key ?? tarballKeyOf(data);
    if (!kept.has(key))
      kept.set(
        key,
        new Environment(onDisk ?? tarballProject(data, `/p${++made}`, readBlob), library, documents),
      );
    if (data.packages.some(isLarge)) large.add(key);
    return kept.get(key)!;
  };
  return {
    environments,
    forgetLarge() {
      for (const key of large) kept.delete(key);
      large.clear();
    },
  };
}
