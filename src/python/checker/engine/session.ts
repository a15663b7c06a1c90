import { LRUCache } from 'lru-cache';
import { join } from 'pathe';
import type { ReadBlob } from '../../../packages/archive.ts';
import type { Range } from '../../../symbols/project.ts';
import { PYTHON_MINOR_VERSION } from '../../environment.ts';
import type { Installed, PythonDisk, PythonProject } from '../../project.ts';
import {
  fileSystemOn,
  filesFrom,
  layered,
  SITE,
  sitePackagesOf,
  standardStubs,
  type Files,
} from './file-system.ts';
import { CASE_SENSITIVE, pyright, uriOf, type Stretch } from './pyright.ts';
import { endOf, type Node } from './syntax.ts';
import type { Symbols } from './types.ts';
import { watched } from './watched-disk.ts';

/** About 500 MB of Pyright's memory. The files of a large repository reach it. */
const MAX_CACHED_TYPES = 1_000_000;

export interface CheckerOptions {
  readBlob: ReadBlob;
  disk?: PythonDisk;
}

export interface File {
  path: string;
  text: string;
  tree: Node<'Module'>;
  symbols: Symbols;
  lines: unknown;
}

export const rangeOf = ({ start, end }: Stretch): Range => ({
  line: start.line + 1,
  column: start.character + 1,
  endLine: end.line + 1,
  endColumn: end.character + 1,
});

export const rangeIn = ({ lines }: File, node: Pick<Node, 'start' | 'length'>) =>
  rangeOf({
    start: pyright.convertOffsetToPosition(node.start, lines),
    end: pyright.convertOffsetToPosition(endOf(node), lines),
  });

export const pathOf = (node: Node) => pyright.getFileInfo(node).fileUri.getFilePath();

/** Pyright on one set of packages. Their files stay parsed while the workspace's own change. */
function createSession({ distributions, folder }: PythonProject, options: CheckerOptions) {
  const root = folder?.root ?? '/workspace';
  const sites = [SITE, ...(folder?.sitePackages ?? [])];
  const siteOf = (path: string) => sites.find((site) => path.startsWith(`${site}/`));
  const disk = folder && options.disk && watched(options.disk, (path) => siteOf(path) !== undefined);
  const beneath: Files[] = [
    standardStubs(),
    sitePackagesOf(distributions, options.readBlob),
    ...(disk ? [disk] : []),
  ];
  let own = { texts: {} as Record<string, string>, layers: beneath };
  const files = layered(() => own.layers);

  const pythonVersion = folder?.pythonVersion ?? PYTHON_MINOR_VERSION;
  const importRoots = folder?.importRoots ?? [root];
  const services = pyright.createServiceProvider(
    fileSystemOn(files),
    new pyright.NullConsole(),
    CASE_SENSITIVE,
  );
  const config = Object.assign(new pyright.ConfigOptions(uriOf(root)), {
    typeshedPath: uriOf('/typeshed'),
    defaultPythonVersion: pyright.PythonVersion.fromString(pythonVersion),
    // A name that only Windows has is no invention.
    defaultPythonPlatform: 'All',
    defaultExtraPaths: importRoots.map(uriOf),
    useLibraryCodeForTypes: true,
    autoImportCompletions: false,
  });
  const resolver = new pyright.ImportResolver(services, config, {
    getPythonSearchPaths: () => ({ paths: sites.map(uriOf) }),
  });
  const program = new pyright.Program(resolver, config, services);
  const ownPaths = new Set<string>();
  const memos = { lasting: new Map<string, unknown>(), ofEdit: new Map<string, unknown>() };
  let edits = 0;

  function update(texts: Record<string, string>) {
    const paths = [...new Set([own.texts, texts].flatMap(Object.keys))].map((path) => join(root, path));
    const onDisk = disk?.changes() ?? { files: [], folders: [] };
    const before = paths.map(files.read);
    const layer = filesFrom(Object.entries(texts).map(([path, text]) => [join(root, path), () => text]));
    own = { texts, layers: [layer, ...beneath] };
    const edited = paths.filter((path, at) => files.read(path) !== before[at]);
    const hasMoved =
      onDisk.folders.length > 0 ||
      paths.some((path, at) => (files.read(path) === undefined) !== (before[at] === undefined));
    if (hasMoved) resolver.invalidateCache();
    const changed = [...edited, ...onDisk.files];
    const stale = [...new Set(hasMoved ? [...changed, ...ownPaths] : changed)];
    const known = stale.map(uriOf).filter((uri) => program.getSourceFileInfo(uri));
    // Pyright never reads a file again once it has found it gone, so it is handed the text.
    for (const uri of known) program.setFileOpened(uri, ++edits, files.read(uri.getFilePath()) ?? '');
    program.markFilesDirty(known, true);
    if (hasMoved || changed.length) memos.ofEdit.clear();
    if (program.evaluator.getTypeCacheEntryCount() > MAX_CACHED_TYPES) program.emptyCache();
  }

  /** The file, parsed and bound. */
  function fileAt(path: string): File | undefined {
    const uri = uriOf(path);
    if (!program.getSourceFileInfo(uri)?.isTracked) {
      if (files.kindOf(path) !== 'file') return undefined;
      program.addTrackedFile(uri, siteOf(path) !== undefined);
      if (path.startsWith(root) && !siteOf(path)) ownPaths.add(path);
    }
    program.getBoundSourceFileInfo(uri);
    const [tree, symbols] = [program.getParserOutput(uri)?.parseTree, program.getModuleSymbolTable(uri)];
    return (
      tree &&
      symbols && { path, symbols, tree, text: files.read(path) ?? '', lines: pyright.getFileInfo(tree).lines }
    );
  }

  const memoIn =
    (kept: Map<string, unknown>) =>
    <Value>(key: string, make: () => Value) => {
      if (!kept.has(key)) kept.set(key, make());
      return kept.get(key) as Value;
    };

  return {
    root,
    importRoots,
    sites,
    siteOf,
    pythonVersion,
    isOnDisk: folder !== undefined,
    isStored: (path: string) => disk?.kindOf(path) === 'file',
    installed: [...distributions, ...(folder?.installed ?? [])] as Installed[],
    files,
    program,
    services,
    get evaluator() {
      return program.evaluator;
    },
    update,
    fileAt,
    textOf: (node: Node) => files.read(pathOf(node))!.slice(node.start, endOf(node)),
    resolve: (from: string, nameParts: string[], leadingDots = 0) =>
      resolver.resolveImport(uriOf(from), config.findExecEnvironment(uriOf(from)), {
        leadingDots,
        nameParts,
      }),
    /** For what depends only on the packages. Types and nodes must not be kept: an edit replaces them. */
    memo: memoIn(memos.lasting),
    /** For what holds until a file of the project changes. */
    memoOfEdit: memoIn(memos.ofEdit),
  };
}

export type Session = ReturnType<typeof createSession>;

/** Gives the session for a project's packages, with the project's files in it. */
export function createSessions(options: CheckerOptions) {
  const kept = new LRUCache<string, Session>({ max: 2, dispose: (session) => session.program.dispose() });
  return (project: PythonProject) => {
    const key = JSON.stringify([project.distributions.map(({ sha256 }) => sha256), project.folder]);
    if (!kept.has(key)) kept.set(key, createSession(project, options));
    const session = kept.get(key)!;
    session.update(project.files);
    return session;
  };
}
