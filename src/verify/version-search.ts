import { LRUCache } from 'lru-cache';
import { throwIfCancelled } from '../core/failure.ts';
import type { Drift, RawFinding } from './finding.ts';
import type { Clues } from './fixes/clues.ts';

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

/** The way to ask a package's other versions about one name. */
export interface Past extends Pick<Drift, 'specStart' | 'installed'> {
  /** The final releases, newest first. */
  versions(): Promise<string[]>;
  compare(a: string, b: string): number;
  /** `exists` is left out if that version has nothing to ask. With `asks`, it is asked for clues too. */
  lookUp(version: string, asks?: 'older' | 'newer'): Promise<{ exists?: boolean; clues?: Clues }>;
  /** Its makers remove names between majors too, so the start of the installed major is asked, and the last release with the name is given. */
  removesInMinors?: boolean;
}

export interface Search {
  drift: Drift;
  /** The nearest versions have been asked, which is when most of the clues are in. */
  near: Promise<void>;
  done: Promise<void>;
}

async function search(drift: Drift, past: Past, signal: AbortSignal, onNear: () => void) {
  const { installed, compare } = past;
  const lookUp: Past['lookUp'] = async (version, asks) => {
    throwIfCancelled(signal);
    return past.lookUp(version, asks);
  };
  async function has(version: string) {
    const { exists } = await lookUp(version);
    if (exists === undefined) throw new Error(`${version} has no types to ask.`);
    return exists;
  }

  const stable = (await past.versions()).toReversed();
  const newer = stable.filter((version) => compare(version, installed) > 0);
  const older = [...stable.filter((version) => compare(version, installed) < 0), installed];
  const [nearest, ...further] = older
    .filter((version, at) => majorOf(version) !== majorOf(older[at + 1] ?? version))
    .reverse()
    .slice(0, OLDER_MAJORS);
  const start = older.find((version) => majorOf(version) === majorOf(installed));
  const asked = [nearest, past.removesInMinors && start !== installed && start, ...further].flatMap(
    (version) => version || [],
  );
  // Most missing names are from the major before, so that one does not wait for the latest.
  const previous = asked[0] ? lookUp(asked[0], 'older') : undefined;
  previous?.catch(() => {});
  const latest = newer.length ? await lookUp(newer.at(-1)!, 'newer') : undefined;
  if (latest?.exists) {
    Object.assign(drift, { foundIn: newer.at(-1), change: 'added', clues: latest.clues });
    onNear();
    drift.boundary = await firstLikeLast([installed, ...newer], has);
    return;
  }
  const lacking = [installed];
  for (const [at, version] of asked.entries()) {
    const { exists, clues } = await (at ? lookUp(version, 'older') : previous!);
    if (exists === undefined) return;
    if (exists) Object.assign(drift, { foundIn: version, change: 'removed', clues });
    if (exists || at > 0) onNear();
    if (exists) {
      const since = older.slice(older.indexOf(version));
      const span = since.slice(0, since.findIndex((other) => lacking.includes(other)) + 1);
      drift.boundary = await firstLikeLast(span, async (other) => !(await has(other)));
      if (past.removesInMinors) drift.foundIn = span[span.indexOf(drift.boundary) - 1];
      return;
    }
    lacking.push(version);
  }
}

/** Gives the search for a missing name, which is started once and goes on after the answer that began it. */
export function createSearches() {
  const searches = new LRUCache<string, Search>({ max: 200 });
  return (found: RawFinding, signal: AbortSignal, past: Past) => {
    const { specStart, installed } = past;
    const key = JSON.stringify([specStart, installed, found.kind, found.facts]);
    if (!searches.has(key)) {
      const drift = { specStart, installed, isSearching: true };
      let onNear!: () => void;
      const near = new Promise<void>((resolve) => (onNear = resolve));
      // Drift only adds to a finding that stands without it. A search that failed is tried again next time.
      const done = search(drift, past, signal, onNear)
        .catch(() => void searches.delete(key))
        .then(() => ((drift.isSearching = false), onNear()));
      searches.set(key, { drift, near, done });
    }
    return searches.get(key);
  };
}
