import { LRUCache } from 'lru-cache';
import semver from 'semver';
import { hasCode, throwIfCancelled } from '../core/failure.ts';
import type { Packages } from '../packages/service.ts';
import type { Compiler } from './compiler.ts';
import type { Drift, RawFinding } from './finding.ts';
import type { Question } from './static/look-up.ts';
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

const started = new WeakSet<Compiler>();

/** What to ask another version about a finding of a missing name. */
export const questionAbout = ({ line, column, lacking, kind, facts }: RawFinding): Question => ({
  line: line!,
  column: column!,
  lacking: lacking!,
  symbol: facts.symbol!,
  isName: /^unknown-(export|member|option)$/.test(kind),
});

/** Answers questions about other versions. `compiler` is not the one that users wait for. */
export const createHistorian = (packages: Packages, compiler: Compiler) => ({
  versions: (name: string) => packages.versions(name),
  async lookUpOn(spec: string, subject: Subject, path: string, question: Question, signal?: AbortSignal) {
    // A project on disk has the peers already.
    const request = {
      lockfile: subject.installation.lockfile,
      add: [spec],
      // An override would refuse the very version that is asked about.
      overrides: {},
      ...(subject.folder && { legacyPeerDeps: true }),
    };
    // The compiler starts while the packages download.
    if (question.asks && !subject.folder && !started.has(compiler)) {
      started.add(compiler);
      void compiler.warmUp().catch(() => {});
    }
    const installation = await packages.install(request, undefined, signal).catch((error: unknown) => {
      // Another major often wants other peers. Its types can be read all the same.
      if (!hasCode(error, 'PEER_CONFLICT')) throw error;
      return packages.install({ ...request, legacyPeerDeps: true }, undefined, signal);
    });
    return compiler.lookUp(projectOf({ ...subject, installation }), path, question);
  },
});

export type Historian = ReturnType<typeof createHistorian>;

export interface Search {
  drift: Drift;
  /** The nearest versions have been asked, which is when most of the clues are in. */
  near: Promise<void>;
  done: Promise<void>;
}

/** Asks the same question of the same snippet on other versions. */
export function createDriftFinder(historian: Historian) {
  const searches = new LRUCache<string, Search>({ max: 200 });

  async function search(
    drift: Drift,
    name: string,
    subject: Subject,
    found: RawFinding,
    signal: AbortSignal,
    onNear: () => void,
  ) {
    const question = questionAbout(found);
    async function lookUp(version: string, asks?: Question['asks']) {
      throwIfCancelled(signal);
      return historian.lookUpOn(
        `${drift.spec}@${version}`,
        subject,
        found.path ?? subject.path,
        { ...question, asks },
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
    const older = [...stable.filter((version) => semver.lt(version, drift.installed)), drift.installed];
    const lastOfMajors = older
      .filter((version, at) => majorOf(version) !== majorOf(older[at + 1] ?? version))
      .reverse()
      .slice(0, OLDER_MAJORS);
    // Most missing names are from the major before, so that one does not wait for the latest.
    const previous = lastOfMajors[0] ? lookUp(lastOfMajors[0], 'older') : undefined;
    previous?.catch(() => {});
    const latest = newer.length ? await lookUp(newer.at(-1)!, 'newer') : undefined;
    if (latest?.exists) {
      Object.assign(drift, { foundIn: newer.at(-1), change: 'added', clues: latest.clues });
      onNear();
      drift.boundary = await firstLikeLast([drift.installed, ...newer], has);
      return;
    }
    let without = drift.installed;
    for (const [at, version] of lastOfMajors.entries()) {
      const { exists, clues } = await (at ? lookUp(version, 'older') : previous!);
      if (exists === undefined) return;
      if (exists) Object.assign(drift, { foundIn: version, change: 'removed', clues });
      if (exists || at > 0) onNear();
      if (exists) {
        const span = older.slice(older.indexOf(version), older.indexOf(without) + 1);
        drift.boundary = await firstLikeLast(span, async (other) => !(await has(other)));
        return;
      }
      without = version;
    }
  }

  return function findDrift(subject: Subject, found: RawFinding, signal: AbortSignal) {
    const dependency =
      found.onDisk ?? subject.installation.dependencies.find(({ name }) => name === found.lacking);
    if (!dependency || dependency.private || !found.line) return undefined;
    const { name, aliasOf, version } = dependency;
    const key = JSON.stringify([aliasOf ?? name, version, found.kind, found.facts]);
    if (!searches.has(key)) {
      const drift = {
        spec: aliasOf ? `${name}@npm:${aliasOf}` : name,
        installed: version,
        isSearching: true,
      };
      let onNear!: () => void;
      const near = new Promise<void>((resolve) => (onNear = resolve));
      // Drift only adds to a finding that stands without it. A search that failed is tried again next time.
      const done = search(drift, aliasOf ?? name, subject, found, signal, onNear)
        .catch(() => void searches.delete(key))
        .then(() => ((drift.isSearching = false), onNear()));
      searches.set(key, { drift, near, done });
    }
    return searches.get(key);
  };
}

export type DriftFinder = ReturnType<typeof createDriftFinder>;
