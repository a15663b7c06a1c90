/** One name as the ranking sees it. Scores are sums of log odds, so a point counts the same wherever it comes from. */
export interface Candidate {
  name: string;
  module?: string;
  label: string;
  /** What the model reads. */
  passage: string;
  /** How likely it is to be wanted, whatever the query. */
  prior: number;
  /** From 0 to 1: how well its words match the query's. */
  lexical: number;
  /** Whether the query is its name, written as words. */
  isSpelled: boolean;
}

// The weights are rounded from a fit to the queries that docs/search.md calls the tuning set.
const [WORDS_ALONE, WORDS_BESIDE_MEANING, MEANING, SPELLED] = [6, 2.4, 12, 3];
/** Each further member of the same name, as `min` is on many schemas, steps back to leave room for other answers. */
const REPEATED = 3;
/** Below these, a name shares next to no words with the query, and next to no meaning. */
const [LEAST_LEXICAL, LEAST_LIKENESS] = [0.1, 0.25];
/** The model takes tens of milliseconds over a passage, so it reads only the most promising. More found no more answers. */
const SHORTLIST = 80;

const baseOf = ({ prior, isSpelled }: Candidate) => prior + (isSpelled ? SPELLED : 0);
const hasWords = ({ lexical, isSpelled }: Candidate) => isSpelled || lexical >= LEAST_LEXICAL;

function bestFirst(scored: { candidate: Candidate; score: number }[]) {
  const byScore = (a: { score: number }, b: { score: number }) => b.score - a.score;
  const seen = new Map<string, number>();
  return scored
    .sort(byScore)
    .map(({ candidate, score }) => {
      const before = seen.get(candidate.label) ?? 0;
      seen.set(candidate.label, before + 1);
      return { candidate, score: score - REPEATED * before };
    })
    .sort(byScore)
    .map(({ candidate }) => candidate);
}

const byWords = (candidates: Candidate[]) =>
  bestFirst(
    candidates.map((candidate) => ({
      candidate,
      score: baseOf(candidate) + WORDS_ALONE * candidate.lexical,
    })),
  );

/** The candidates that share words with the query, best first. */
export const rankByWords = (candidates: Candidate[]) => byWords(candidates.filter(hasWords));

/** What the model is to read. A likely name is on it even if it shares no word with the query. */
export const shortlistOf = (candidates: Candidate[]) => byWords(candidates).slice(0, SHORTLIST);

/** The shortlist, best first, given the cosine of the query and each passage. */
export const rankByMeaning = (shortlist: Candidate[], likenesses: number[]) =>
  bestFirst(
    shortlist.flatMap((candidate, at) => {
      const likeness = likenesses[at]!;
      const score = baseOf(candidate) + WORDS_BESIDE_MEANING * candidate.lexical + MEANING * likeness;
      return hasWords(candidate) || likeness >= LEAST_LIKENESS ? [{ candidate, score }] : [];
    }),
  );
