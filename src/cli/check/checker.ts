import { dirname, join, relative } from 'pathe';
import { asFailure, hasCode } from '../../core/failure.ts';
import { groupBy } from '../../core/group-by.ts';
import { isPythonFile } from '../../core/language.ts';
import type { FolderOptions } from '../../disk/folder.ts';
import type { Machine } from '../../disk/machine.ts';
import { shown, toDisk } from '../../disk/paths.ts';
import { repositoryRootOf } from '../../disk/projects.ts';
import { hasPython, pythonHomeOf } from '../../disk/python/homes.ts';
import { readSource } from '../../disk/read-source.ts';
import type { VerifyOptions } from '../../verify/verifier.ts';
import type { Source } from '../../workspace/source.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { blocksIn, isMarkdownFile, type Block } from '../markdown.ts';
import {
  isSuspected,
  placed,
  verdictWithoutRun,
  withheld,
  type Outcome,
  type PlacedFinding,
} from '../outcome.ts';
import { openWorkspace, type NodeWorkspace } from '../workspace.ts';
import { weighedAsManual } from './manuals.ts';

export interface CheckerOptions extends Pick<FolderOptions, 'textBefore'> {
  /** Told of each thing that is amiss with a project's set-up, as often as it is met. */
  onNote(note: string): void;
}

/** An outcome that lacks only what other versions say, for which it waits until the given time. */
export type Pending = (waitUntil: number) => Promise<Outcome>;

type Start = (
  workspace: Workspace,
  source: Source,
  options: VerifyOptions,
  onNote: CheckerOptions['onNote'],
) => ReturnType<Workspace['startCheck']>;

const NO_ENVIRONMENT =
  'No virtual environment was found, so uses of Python packages are not checked. Make one in the project, as "uv sync" does, or activate yours.';

/** What the project's compiler lets pass is taken to work if it was there already. In a new line it is a mistake. */
function raisedIfNew(findings: PlacedFinding[], text: string, textBefore: () => string | undefined) {
  const before = findings.some(isSuspected) ? textBefore() : undefined;
  if (before === undefined) return findings;
  return findings.map((found): PlacedFinding => {
    const isNew =
      isSuspected(found) && !before.includes(text.split(/\r\n?|\n/)[found.line! - 1]?.trim() ?? '');
    return isNew ? { ...found, severity: 'error' } : found;
  });
}

const startTypeScript: Start = async (workspace, source, options, onNote) => {
  // A block's install line may ask for a package that the project lacks, and can do without it.
  const parts = await workspace
    .openParts(source)
    .catch((error: unknown) =>
      hasCode(error, 'INVALID_INPUT', 'FILE_NOT_FOUND')
        ? Promise.reject(error)
        : workspace.openParts(source, undefined, false),
    );
  parts.setUp?.forEach((note) => onNote(note));
  return workspace.startCheck(parts, options);
};

const startPython: Start = async (workspace, given, options, onNote) => {
  const source = { ...given, language: 'python' as const };
  const folder = await workspace.services.pythonFolder?.(source.path!);
  if (!folder?.sitePackages.length) onNote(NO_ENVIRONMENT);
  const first = await workspace.check(source, { ...options, skipsDrift: true });
  // Other versions share this thread with the checker, so they are looked at only once all files are done.
  return async (waitUntil) =>
    options.skipsDrift || first.verdict !== 'refuted' || waitUntil <= Date.now()
      ? first
      : workspace.check(source, { ...options, driftWaitMs: waitUntil - Date.now() });
};

/** Checks files on disk for their use of APIs, each in its own repository. Files are as the compiler sees them. */
export function createChecker(machine: Machine, { onNote, textBefore = () => undefined }: CheckerOptions) {
  const opened = new Map<string, NodeWorkspace>();
  const rootOf = (file: string) => repositoryRootOf(machine.disk, dirname(file));

  function workspaceAt(root: string) {
    if (!opened.has(root))
      opened.set(root, openWorkspace(machine, { root, textBefore, goesOnWithout: true }));
    return opened.get(root)!.workspace;
  }

  async function startOne(
    file: string,
    text: string,
    options: VerifyOptions,
    block?: Block,
  ): Promise<Pending> {
    const { line } = block ?? {};
    const root = rootOf(file);
    const workspace = workspaceAt(root);
    const source = {
      path: relative(root, file),
      apisOnly: true,
      ...(line && { block: line, fragment: true }),
    };
    const start = block?.language === 'python' || isPythonFile(file) ? startPython : startTypeScript;
    const conclude = await start(workspace, source, { ...options, apisOnly: true }, onNote);
    return async (waitUntil) => {
      const { findings: all, target, versions } = await conclude(waitUntil);
      const kept = all.filter(({ severity }) => severity !== 'info');
      const found = placed(kept, shown(file), (path) => shown(join(root, path)));
      const findings = block
        ? weighedAsManual(found, source.path, block.text, text)
        : raisedIfNew(found, text, () => textBefore(file));
      return { file: shown(file), line, verdict: verdictWithoutRun(findings), findings, target, versions };
    };
  }

  const notChecked =
    (file: string, error: unknown, line?: number): Pending =>
    async () => ({
      ...withheld(shown(file), 'not-checked', asFailure(error).message),
      line,
    });

  return {
    rootOf,
    workspaceAt,

    /** One for a source file, and one for each block of Markdown. What goes wrong with one stops no other. */
    async start(file: string, options: VerifyOptions) {
      const pending: Pending[] = [];
      try {
        const text = readSource(toDisk(file), shown(file));
        const blocks = isMarkdownFile(file) && blocksIn(text, hasPython(machine.disk, dirname(file))).blocks;
        for (const block of blocks || [undefined])
          pending.push(
            await startOne(file, text, options, block).catch((error: unknown) =>
              notChecked(file, error, block?.line),
            ),
          );
      } catch (error) {
        pending.push(notChecked(file, error));
      }
      return pending;
    },

    /** The files in the order in which they are checked fastest. */
    async inOrder(files: string[]) {
      const ordered = [];
      for (const [root, own] of groupBy(
        files.filter((file) => !isPythonFile(file)),
        rootOf,
      )) {
        const paths = await workspaceAt(root).services.folder!.inOrderOfPrograms(
          own.map((file) => relative(root, file)),
        );
        ordered.push(...paths.map((path) => join(root, path)));
      }
      const homeOf = (file: string) => pythonHomeOf(machine.disk, dirname(file));
      return [...ordered, ...[...groupBy(files.filter(isPythonFile), homeOf).values()].flat()];
    },

    dispose: () => Promise.all([...opened.values()].map(({ dispose }) => dispose())),
  };
}

export type Checker = ReturnType<typeof createChecker>;
