import semver from 'semver';
import { lazily } from '../core/async.ts';
import { hasCode } from '../core/failure.ts';
import { isLarge } from '../packages/archive.ts';
import type { Packages } from '../packages/service.ts';
import type { Compiler } from './compiler.ts';
import type { RawFinding } from './finding.ts';
import type { Question } from './static/look-up.ts';
import { projectOf, type Subject } from './subject.ts';
import { createSearches } from './version-search.ts';

/** What to ask another version about a finding of a missing name. */
export const questionAbout = ({ line, column, lacking, kind, facts }: RawFinding): Question => ({
  line: line!,
  column: column!,
  lacking: lacking!,
  symbol: facts.symbol!,
  isName: /^unknown-(export|member|option)$/.test(kind),
});

/** Answers questions about other versions. `compilerFor` a workspace gives one that no verdict waits for. */
export function createHistorian(packages: Packages, compilerFor: (lifetime?: AbortSignal) => Compiler) {
  const warmUp = lazily(() => compilerFor().warmUp());
  return {
    versions: (name: string) => packages.versions(name),
    async lookUpOn(spec: string, subject: Subject, path: string, question: Question, lifetime?: AbortSignal) {
      // A project on disk has the peers already.
      const request = {
        lockfile: subject.installation.lockfile,
        add: [spec],
        // An override would refuse the very version that is asked about.
        overrides: {},
        ...(subject.folder && { legacyPeerDeps: true }),
      };
      // The compiler starts while the packages download.
      if (question.asks && !subject.folder) void warmUp().catch(() => {});
      const installation = await packages.install(request, undefined, lifetime).catch((error: unknown) => {
        // Another major often wants other peers. Its types can be read all the same.
        if (!hasCode(error, 'PEER_CONFLICT')) throw error;
        return packages.install({ ...request, legacyPeerDeps: true }, undefined, lifetime);
      });
      return compilerFor(lifetime).lookUp(projectOf({ ...subject, installation }), path, question);
    },
  };
}

export type Historian = ReturnType<typeof createHistorian>;

/** Asks the same question of the same snippet on other versions. */
export function createDriftFinder(historian: Historian) {
  const searchFor = createSearches();
  return function findDrift(subject: Subject, found: RawFinding, signal: AbortSignal) {
    const dependency =
      found.onDisk ?? subject.installation.dependencies.find(({ name }) => name === found.lacking);
    if (!dependency || dependency.private || !found.line) return undefined;
    const { name, aliasOf, version: installed } = dependency;
    if (subject.installation.packages.some((each) => each.name === (aliasOf ?? name) && isLarge(each)))
      return undefined;
    const spec = aliasOf ? `${name}@npm:${aliasOf}` : name;
    const path = found.path ?? subject.path;
    return searchFor(found, signal, {
      specStart: `${spec}@`,
      installed,
      compare: semver.compare,
      versions: async () =>
        (await historian.versions(aliasOf ?? name)).filter((version) => !semver.prerelease(version)),
      lookUp: (version, asks) =>
        historian.lookUpOn(`${spec}@${version}`, subject, path, { ...questionAbout(found), asks }, signal),
    });
  };
}

export type DriftFinder = ReturnType<typeof createDriftFinder>;
