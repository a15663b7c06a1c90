import semver from 'semver';
import { Failure, throwIfCancelled } from '../core/failure.ts';
import { isDeclarationFile } from '../packages/archive.ts';
import { parseSpec } from '../packages/spec.ts';
import { isSourceFile } from '../symbols/project.ts';
import { questionAbout } from '../verify/drift.ts';
import {
  bySeverity,
  finding,
  isError,
  verdictOf,
  withholds,
  worded,
  type RawFinding,
} from '../verify/finding.ts';
import type { Clues } from '../verify/fixes/clues.ts';
import { projectOf, type Subject } from '../verify/subject.ts';
import type { Bench } from './language-tools.ts';

/** Trying the suggested edits takes seconds for each file. */
const FILES_WITH_TRIALS = 10;

export interface UpgradeOptions {
  signal?: AbortSignal;
  /** Keeps to some of the files. */
  only?(path: string): boolean;
  onFile?(done: number, total: number, path: string): void;
}

export const placeOf = ({ kind, line, column, severity }: RawFinding) =>
  `${kind} ${severity} ${line}:${column}`;

async function usersIn({ contents, services: { folder } }: Bench, name: string) {
  const { files, installation } = await contents.settled();
  const onDisk = await folder?.usersOf(name);
  const own = installation.dependencies.find((dependency) => dependency.name === name);
  const paths = Object.keys(files).filter((path) => isSourceFile(path) && !isDeclarationFile(path));
  return {
    versions: own ? [own.version] : (onDisk?.versions ?? []),
    paths: [...new Set([...paths, ...((await folder?.inOrderOfPrograms(onDisk!.paths)) ?? [])])],
    peerRanges: onDisk?.peerRanges ?? new Map<string, string>(),
  };
}

/** What would be wrong with a workspace's files, or its project's, on another version of a package. Nothing is changed. */
export async function checkUpgrade(
  workspace: Bench,
  written: string,
  { signal, only = () => true, onFile }: UpgradeOptions,
) {
  const { compiler } = workspace.services;
  const { alias: name, range } = parseSpec(written);
  const users = await usersIn(workspace, name);
  if (!users.versions.length)
    throw new Failure('NOT_INSTALLED', `"${name}" is not a dependency here, so there is nothing to upgrade.`);
  const { lockfile } = workspace.contents.get().installation;
  // Neither an override nor a peer that does not fit is a reason to refuse the question.
  const request = { lockfile, overrides: {}, add: [range === '*' ? `${name}@latest` : written] };
  const installation = await workspace
    .install(request, undefined, signal)
    .catch((error: unknown) =>
      error instanceof Failure && error.code === 'PEER_CONFLICT'
        ? workspace.install({ ...request, legacyPeerDeps: true }, undefined, signal)
        : Promise.reject(error),
    );
  const next = installation.dependencies.find((dependency) => dependency.name === name)!;

  let tried = 0;
  async function breaksIn(now: Subject) {
    const [before, after] = [projectOf(now), projectOf({ ...now, installation })];
    const { path } = now;
    const isOfNote = (found: RawFinding) => found.severity !== 'info';
    const found = (await compiler.check(after, path, { quick: true })).findings.filter(isOfNote);
    if (!found.length) return [];
    const known = new Set((await compiler.check(before, path, { quick: true })).findings.map(placeOf));
    const isNew = (each: RawFinding) => isOfNote(each) && !known.has(placeOf(each));
    const errors = found.filter((each) => isNew(each) && isError(each));
    if (!errors.length) return found.filter(isNew);
    // The version that still has a name often tells what replaces it.
    const clues: Record<string, Clues> = {};
    for (const each of errors.filter(({ line, lacking }) => line && lacking)) {
      const told = (await compiler.lookUp(before, path, { ...questionAbout(each), asks: 'older' })).clues;
      if (told) clues[each.facts.symbol!] = told;
    }
    const { findings } = await compiler.check(after, path, { clues, quick: tried++ >= FILES_WITH_TRIALS });
    // Beside an error, a loss of strictness is mostly its echo.
    return findings.filter((each) => isNew(each) && each.kind !== 'strictness');
  }

  const paths = users.paths.filter(only);
  const findings: RawFinding[] = [];
  for (const [done, path] of paths.entries()) {
    throwIfCancelled(signal);
    onFile?.(done, paths.length, path);
    try {
      const setting = await workspace.contents.settled();
      const { parts } = await workspace.openTypeScript(setting, { path, apisOnly: true }, { signal });
      for (const { subject } of parts)
        findings.push(...(await breaksIn(subject)).map((found) => ({ ...found, path })));
    } catch (error) {
      if (!(error instanceof Failure) || error.code !== 'INVALID_INPUT') throw error;
      findings.push(finding('not-checked', { detail: error.message }, { path }));
    }
  }

  const symbol = `${name}@${next.version}`;
  const unmet = [...users.peerRanges].filter(([, wanted]) => !semver.satisfies(next.version, wanted));
  const warnings = [
    ...(next.warnings ?? []),
    ...installation.warnings,
    ...unmet.map(([other, wanted]) => `${other} wants ${wanted} of it as a peer.`),
  ];
  const untyped =
    next.types === 'none'
      ? [finding('not-checked', { detail: `${symbol} has no types, so only its modules were checked.` })]
      : [];
  const all = [
    ...findings,
    ...untyped,
    ...warnings.map((detail) => finding('package-warning', { symbol, detail })),
  ];
  return upgradeAnswer(all, { name, from: users.versions, to: next.version, paths });
}

export function upgradeAnswer(
  all: RawFinding[],
  about: { name: string; from: string[]; to: string; paths: string[] },
) {
  const verdict = verdictOf(all, 0);
  const weight = (found: RawFinding) =>
    Number(!isError(found)) + Number(!isError(found) && !withholds(found));
  return {
    verdict: verdict === 'verified' ? ('checked' as const) : verdict,
    ...about,
    findings: all
      .sort((a, b) => weight(a) - weight(b) || (a.path ?? '').localeCompare(b.path ?? '') || bySeverity(a, b))
      .map(worded),
  };
}
