import { join } from 'pathe';
import { LIMITS } from '../../core/limits.ts';
import type { Position } from '../../symbols/project.ts';
import { bySeverity, type RawFinding } from '../../verify/finding.ts';
import { joinedClues, type Clues } from '../../verify/fixes/clues.ts';
import { pinOf } from '../environment.ts';
import type { PythonProject } from '../project.ts';
import type { File, Session } from './engine/session.ts';
import { is } from './engine/syntax.ts';
import type { Sighting, Use } from './examine/examination.ts';
import { examine, importsIn } from './examine/examine.ts';
import { importedBy, submoduleOf } from './facts/modules.ts';
import { isOwn, shownPath } from './facts/origin.ts';
import { cluesInDistribution, predecessorsInDistribution } from './fixes/clues.ts';
import { findingOf } from './fixes/suggestions.ts';

/** Suggestions take time, and an answer of the usual size has no room for more findings than this. */
const MAX_EXPLAINED = 30;

export interface CheckOptions {
  /** Leave out the suggestions. */
  quick?: boolean;
  isExcerpt?: boolean;
  sightings?: Sighting[];
  /** What other versions tell of a missing name, by that name. */
  clues?: Record<string, Clues>;
}

export interface CheckResult {
  findings: RawFinding[];
  uses: Use[];
  /** The distributions that the file imports, as `name==version`. */
  packages: string[];
  /** The workspace's other files that it imports, and those that they do. */
  imported: string[];
}

/** Where a name stands, and the distribution that lacks it. With `asks`, the version at hand is asked for clues too. */
export interface Inquiry extends Position {
  symbol: string;
  lacking: string;
  asks?: 'older' | 'newer';
}

function filesImportedBy(session: Session, entry: File) {
  const paths = new Set([entry.path]);
  for (const path of paths)
    for (const node of paths.size > LIMITS.importedFiles ? [] : importsIn(session.fileAt(path)!)) {
      const module = importedBy(session, node);
      const names = is(node.parent, 'ImportFrom') ? node.parent.d.imports.map(({ d }) => d.name.d.value) : [];
      const isLocal = module && (!module.path || isOwn(session, module.path));
      for (const each of isLocal ? [module, ...names.map((name) => submoduleOf(session, module, name))] : [])
        if (each?.path && isOwn(session, each.path)) paths.add(each.path);
    }
  return [...paths].slice(1).map((path) => shownPath(session, path));
}

function examineFile(
  session: Session,
  project: PythonProject,
  path: string,
  { isExcerpt, sightings = [] }: CheckOptions,
) {
  const file = session.fileAt(join(session.root, path));
  if (!file) throw new Error(`There is no file ${path} to check.`);
  return examine(session, file, {
    fragment: project.fragment,
    isInPlace: session.isOnDisk && session.isStored(file.path),
    isExcerpt,
    sightings,
  });
}

export function check(
  session: Session,
  project: PythonProject,
  path: string,
  options: CheckOptions = {},
): CheckResult {
  const examination = examineFile(session, project, path, options);
  const { drafts, uses, neighbours, file, isInPlace } = examination;
  const clues = new Map(Object.entries(options.clues ?? {}));
  const findings = drafts.map((draft, at) =>
    findingOf(
      examination,
      draft,
      options.quick === true || at >= MAX_EXPLAINED,
      clues.get(draft.facts.symbol ?? ''),
    ),
  );
  return {
    findings: findings
      .sort(bySeverity)
      .slice(0, LIMITS.findings)
      .sort((a, b) => (a.line ?? 0) - (b.line ?? 0) || (a.column ?? 0) - (b.column ?? 0)),
    uses: uses.map(({ tell: _tell, ...use }) => use),
    packages: [...new Set(neighbours.flatMap((body) => (typeof body === 'string' ? [] : pinOf(body))))],
    imported: isInPlace ? [] : filesImportedBy(session, file),
  };
}

/** Whether the version in `project` has the name that another one lacks, and what it tells of that name. */
export function answer(
  session: Session,
  project: PythonProject,
  path: string,
  { line, column, symbol, lacking, asks }: Inquiry,
) {
  const use = examineFile(session, project, path, {}).uses.find(
    (each) => each.line === line && each.column === column && each.isDeclared,
  );
  const distribution = session.installed.find(({ name }) => name === lacking);
  if (!use || !asks || !distribution) return { exists: use !== undefined };
  const own = use.tell?.();
  const told =
    asks === 'older'
      ? cluesInDistribution(session, distribution, symbol)
      : predecessorsInDistribution(session, distribution, symbol);
  return {
    exists: true,
    clues: joinedClues(asks === 'older' ? own : own && { ...own, successors: [] }, told),
  };
}
