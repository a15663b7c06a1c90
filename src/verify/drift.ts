import { LRUCache } from 'lru-cache';
import semver from 'semver';
import { throwIfCancelled } from '../core/failure.ts';
import type { Packages } from '../packages/service.ts';
import type { Position } from '../symbols/project.ts';
import type { Compiler } from './compiler.ts';
import type { Drift, RawFinding } from './finding.ts';
import { projectOf, type Subject } from './subject.ts';

const OLDER_MAJORS = 3;

/** Under 1.0.0 each minor is a major. */
const majorOf = (version: string) => /^0\.\d+|^\d+/.exec(version)![0];

/** The first of the ascending `versions` that is like the last. Names mostly change between majors, so those go first. */
async function firstLikeLast(versions: string[], isLikeLast: (version: string) => Promise<boolean>) {
  const majors = versions.map(majorOf);
  const edges = [...majors.keys()].filter(
    (at) => majors[at - 1] !== majors[at] || majors[at + 1] !== majors[at],
  );
  let [low, high] = [0, versions.length - 1];
  while (high - low > 1) {
    const between = edges.filter((at) => at > low && at < high);
    const middle = between[between.length >> 1] ?? (low + high) >> 1;
    if (await isLikeLast(versions[middle]!)) high = middle;
    else low = middle;
  }
  return versions[high]!;
}

/** Answers questions about other versions. `compiler` is not the one that users wait for. */
export const createHistorian = (packages: Packages, compiler: Compiler) => ({
  versions: (name: string) => packages.versions(name),
  async lookUpOn(spec: string, subject: Subject, path: string, position: Position, signal?: AbortSignal) {
    // A project on disk has the peers already.
    const request = {
      lockfile: subject.installation.lockfile,
      add: [spec],
      // An override would refuse the very version that is asked about.
      overrides: {},
      ...(subject.folder && { legacyPeerDeps: true }),
    };
    const installation = await packages.install(request, undefined, signal);
    return compiler.lookUp(projectOf({ ...subject, installation }), path, position);
  },
});

export type Historian = ReturnType<typeof createHistorian>;

/** Asks the same question of the same snippet on other versions. */
export function createDriftFinder(historian: Historian) {
  const searches = new LRUCache<string, { drift: Drift; done: Promise<void> }>({ max: 200 });

  async function search(
    drift: Drift,
    name: string,
    subject: Subject,
    found: RawFinding,
    signal: AbortSignal,
  ) {
    const position = { line: found.line!, column: found.column! };
    async function lookUp(version: string) {
      throwIfCancelled(signal);
      return historian.lookUpOn(
        `${drift.spec}@${version}`,
        subject,
        found.path ?? subject.path,
        position,
        signal,
      );
    }
    async function has(version: string) {
      const { exists } = await lookUp(version);
      if (exists === undefined) throw new Error(`${version} has no types to ask.`);
      return exists;
    }

    const stable = (await historian.versions(name))
      .filter((version) => !semver.prerelease(version))
      .reverse();
    const newer = stable.filter((version) => semver.gt(version, drift.installed));
    if (newer.length && (await lookUp(newer.at(-1)!)).exists) {
      Object.assign(drift, { foundIn: newer.at(-1), change: 'added' });
      drift.boundary = await firstLikeLast([drift.installed, ...newer], has);
      return;
    }
    const older = [...stable.filter((version) => semver.lt(version, drift.installed)), drift.installed];
    const lastOfMajors = older.filter(
      (version, at) => majorOf(version) !== majorOf(older[at + 1] ?? version),
    );
    let lacking = drift.installed;
    for (const version of lastOfMajors.reverse().slice(0, OLDER_MAJORS)) {
      const { exists, note } = await lookUp(version);
      if (exists === undefined) return;
      if (exists) {
        Object.assign(drift, { foundIn: version, change: 'removed', note });
        const span = older.slice(older.indexOf(version), older.indexOf(lacking) + 1);
        drift.boundary = await firstLikeLast(span, async (other) => !(await has(other)));
        return;
      }
      lacking = version;
    }
  }

  return function findDrift(subject: Subject, found: RawFinding, signal: AbortSignal) {
    const dependency =
      found.onDisk ?? subject.installation.dependencies.find(({ name }) => name === found.lacking);
    if (!dependency || dependency.private || !found.line) return undefined;
    const { name, aliasOf, version } = dependency;
    const key = JSON.stringify([aliasOf ?? name, version, found.kind, found.facts]);
    if (!searches.has(key)) {
      const drift = { spec: aliasOf ? `${name}@npm:${aliasOf}` : name, installed: version };
      // Drift only adds to a finding that stands without it. A search that failed is tried again next time.
      const done = search(drift, aliasOf ?? name, subject, found, signal).catch(
        () => void searches.delete(key),
      );
      searches.set(key, { drift, done });
    }
    return searches.get(key);
  };
}

export type DriftFinder = ReturnType<typeof createDriftFinder>;
