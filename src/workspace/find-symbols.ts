import { abortable } from '../core/async.ts';
import type { Listing, ListRequest } from '../symbols/listing.ts';
import type { ProjectData } from '../symbols/project.ts';
import { rankByMeaning, rankByWords, shortlistOf, type Candidate } from '../symbols/search/ranking.ts';
import type { RunInSandbox } from '../verify/dynamic/probe.ts';
import { listingOfMembers, realExports } from '../verify/dynamic/real-exports.ts';
import type { Services } from './services.ts';

type Search = ListRequest & { query: string };

async function rank(
  { meaning }: Pick<Services, 'meaning'>,
  { module, query }: Search,
  candidates: Candidate[],
  signal?: AbortSignal,
) {
  const shortlist = shortlistOf(candidates);
  const asked = meaning?.compare(
    module,
    query,
    shortlist.map(({ passage }) => passage),
  );
  const answer = await (asked && signal ? abortable(asked, signal) : asked);
  return answer && 'likenesses' in answer
    ? { found: rankByMeaning(shortlist, answer.likenesses), searchedBy: 'meaning' as const }
    : { found: rankByWords(candidates), searchedBy: 'words' as const, ...(answer && { note: answer.why }) };
}

/** A search in plain words. `undefined` if the search library cannot be loaded. */
export async function findSymbols(
  services: Pick<Services, 'compiler' | 'meaning'>,
  project: ProjectData,
  request: Search,
  run: RunInSandbox,
  signal?: AbortSignal,
): Promise<Listing | undefined> {
  const { compiler, meaning } = services;
  meaning?.prepare();
  const typed = await compiler.candidates(project, request.module, request.query);
  if (!typed) return undefined;
  if (typed.candidates) {
    const { found, ...how } = await rank(services, request, typed.candidates, signal);
    return { ...(await compiler.listFound(project, request, found)), ...how };
  }

  const members = await realExports(run, request.module);
  const untyped = await compiler.candidates(project, request.module, request.query, members);
  const { found, ...how } = await rank(services, request, untyped?.candidates ?? [], signal);
  const byName = new Map(members.map((member) => [member.name, member]));
  return {
    ...listingOfMembers(
      found.map(({ name }) => byName.get(name)!),
      request,
      typed.version,
    ),
    ...how,
  };
}
