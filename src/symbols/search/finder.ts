import type ts from 'typescript';
import { wordsOf } from '../../core/text.ts';
import type { Environments } from '../environment.ts';
import { rowOf } from '../list.ts';
import { pageOf, type Listing, type ListRequest } from '../listing.ts';
import { openModule, type OpenModule } from '../module.ts';
import type { ProjectData } from '../project.ts';
import { cardsOf, knownOf, type Card } from './catalogue.ts';
import type { Candidate } from './ranking.ts';
import { reachOf, type Reached } from './reach.ts';
import { subpathsOf } from './subpaths.ts';
import { passageOf, priorOf } from './wording.ts';

/** The library is a download of its own, for those who search in plain words. Offline it may be out of reach. */
export const loadLexical = () => import('./lexical.ts').catch(() => undefined);
export type Lexical = NonNullable<Awaited<ReturnType<typeof loadLexical>>>;

function searcherOf(cards: Card[], { createLexicalIndex }: Lexical) {
  const scoresFor = createLexicalIndex(cards);
  const described = cards.map((card) => ({
    name: card.name,
    module: card.module,
    label: card.label,
    passage: passageOf(card),
    prior: priorOf(card),
  }));
  return (query: string): Candidate[] => {
    const [scores, spelled] = [scoresFor(query), wordsOf(query).join('')];
    return described.map((each, at) => ({
      ...each,
      lexical: scores[at]!,
      isSpelled: each.label.toLowerCase() === spelled,
    }));
  };
}

const keyOf = ({ name, module }: Pick<Card, 'name' | 'module'>) => `${module} ${name}`;

/** A checker lasts as long as none of its files changes, and so does what was read through it. */
const indexes = new WeakMap<
  ts.TypeChecker,
  { reached: Map<string, Reached>; search?: ReturnType<typeof searcherOf> }
>();

function indexOf(module: OpenModule) {
  if (!indexes.has(module.checker))
    indexes.set(module.checker, {
      reached: new Map(reachOf(module, module.exports ?? []).map((entry) => [keyOf(entry), entry])),
    });
  return indexes.get(module.checker)!;
}

/** Every name that a typed module leads to, with how well its words match a query. */
export function candidatesIn(module: OpenModule, query: string, lexical: Lexical) {
  const index = indexOf(module);
  index.search ??= searcherOf(
    cardsOf(
      module,
      [...index.reached.values()].map((entry) => knownOf(module.checker, entry)),
    ),
    lexical,
  );
  return index.search(query);
}

/** The compiler's two steps of a search in plain words. The ranking between them may ask a model in another thread. */
export function createFinder(environments: Environments) {
  function open(project: ProjectData, specifier: string) {
    const env = environments(project);
    return openModule(env, project.files, specifier, {
      plugins: true,
      alongside: subpathsOf(env, specifier),
    });
  }

  return {
    /** A module without types is searched through the `members` that a run has shown. `undefined` without the library. */
    async candidates(
      project: ProjectData,
      specifier: string,
      query: string,
      members?: { name: string; kind: string }[],
    ) {
      const lexical = await loadLexical();
      if (!lexical) return undefined;
      const module = open(project, specifier);
      const cards =
        members &&
        cardsOf(
          module,
          members.map(({ name, kind }) => ({ name, kind, depth: 0 })),
        );
      const candidates = cards
        ? searcherOf(cards, lexical)(query)
        : module.exports && candidatesIn(module, query, lexical);
      return { version: module.version, candidates };
    },

    listFound(project: ProjectData, request: ListRequest, found: Pick<Card, 'name' | 'module'>[]): Listing {
      const module = open(project, request.module);
      const { reached } = indexOf(module);
      const entries = found.flatMap((each) => reached.get(keyOf(each)) ?? []);
      const page = pageOf(entries, request, (entry, detailed) => rowOf(module, entry, detailed));
      return { module: module.specifier, version: module.version, ...page };
    },
  };
}
