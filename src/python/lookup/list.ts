import { clip, lastPart, wholeWord, wordsOf } from '../../core/text.ts';
import {
  isPlainWords,
  pageOf,
  type ListedSymbol,
  type Listing,
  type ListRequest,
} from '../../symbols/listing.ts';
import { search } from '../../symbols/search.ts';
import type { Card } from '../../symbols/search/catalogue.ts';
import { createLexicalIndex } from '../../symbols/search/lexical.ts';
import { rankByWords } from '../../symbols/search/ranking.ts';
import { priorOf } from '../../symbols/search/wording.ts';
import type { Session } from '../checker/engine/session.ts';
import { deprecationOf, docsOf, plainDocs, readmeOf, summaryOf } from '../checker/facts/docs.ts';
import { entriesOf, kindOf } from '../checker/facts/entries.ts';
import { signatureOf } from '../checker/facts/printing.ts';
import { supplierOf } from '../checker/facts/origin.ts';
import { isPublic, openModule, reachOf, type OpenModule, type Reached } from './open-module.ts';

const RANKS: Record<string, number> = { function: 0, class: 0, module: 1 };
const OTHER_KINDS = 2;

export const readmeFor = (session: Session, { name }: OpenModule) => {
  const distribution = supplierOf(session, name);
  return distribution ? readmeOf(session, distribution).text : '';
};

/** How often a README calls a name or takes a member from it. */
export const usesIn = (readme: string, name: string) =>
  readme.includes(name) ? readme.split(new RegExp(`${wholeWord(name).source}[(.]`)).length - 1 : 0;

function cardOf(session: Session, { path, from, entry }: Reached, readme: string): Card {
  const docs = docsOf(session, entry);
  const label = lastPart(path);
  return {
    name: path,
    module: from,
    label,
    depth: path.split('.').length - 1,
    kind: kindOf(session, entry),
    isDeprecated: /^\.\. deprecated::/m.test(docs),
    docs: summaryOf(docs, 400),
    details: clip(plainDocs(docs.slice(0, 1500)), 700),
    told: '',
    around: '',
    uses: usesIn(readme, label),
  };
}

/** The names that a module leads to and that match a query, best first. */
export function namesMatching(session: Session, module: OpenModule, query: string): Reached[] {
  const reached = reachOf(session, module);
  const memo = supplierOf(session, module.name) ? session.memo : session.memoOfEdit;
  const readme = readmeFor(session, module);
  const cards = memo(`cards:${module.name}`, () => reached.map((each) => cardOf(session, each, readme)));
  if (!isPlainWords(query)) {
    const weighed = cards.map((card, at) => ({
      ...card,
      at,
      weight: (card.module ? 0.7 : 1) * (card.isDeprecated ? 0.7 : 1),
    }));
    return search(weighed, query).map(({ at }) => reached[at]!);
  }
  const scores = memo(`index:${module.name}`, () => createLexicalIndex(cards))(query);
  const candidates = cards.map((card, at) => ({
    ...card,
    at,
    passage: '',
    prior: priorOf(card),
    lexical: scores[at]!,
    isSpelled: wordsOf(card.label).join('') === wordsOf(query).join(''),
  }));
  return (rankByWords(candidates) as typeof candidates).map(({ at }) => reached[at]!);
}

function rowOf(session: Session, { path, from, entry }: Reached, detailed: boolean): ListedSymbol {
  return {
    name: path,
    ...(from && { module: from }),
    kind: kindOf(session, entry),
    ...(deprecationOf(session, entry) !== undefined && { deprecated: true }),
    ...(detailed && {
      signature: signatureOf(session, entry, 140),
      summary: summaryOf(docsOf(session, entry), 100) || undefined,
    }),
  };
}

export function list(session: Session, request: ListRequest): Listing {
  const module = openModule(session, request.module);
  const rank = ({ entry }: Reached) => RANKS[kindOf(session, entry)] ?? OTHER_KINDS;
  const ranked = request.query
    ? namesMatching(session, module, request.query)
    : entriesOf(session, module)
        .filter(isPublic)
        .map((entry) => ({ path: entry.name, entry }))
        .sort((a, b) => rank(a) - rank(b) || a.path.localeCompare(b.path, 'en'));
  return {
    module: module.name,
    version: module.version,
    ...pageOf(ranked, request, (each, detailed) => rowOf(session, each, detailed)),
    ...(isPlainWords(request.query) && { searchedBy: 'words' as const }),
  };
}
