import { LIMITS } from '../core/limits.ts';
import { takeWithin } from '../core/text.ts';

export interface ListRequest {
  module: string;
  query?: string;
  limit?: number;
  offset?: number;
}

export interface ListedSymbol {
  name: string;
  /** The subpath to import it from, where that is not the module that was searched. */
  module?: string;
  kind: string;
  signature?: string;
  summary?: string;
  deprecated?: true;
  /** The plugin to import before this member exists. */
  addedBy?: string;
}

export interface Listing {
  module: string;
  version: string;
  total: number;
  symbols: ListedSymbol[];
  /** `runtime` when there are no types, and the names are those of the loaded module. */
  source?: 'runtime';
  /** For a query in plain words: `meaning` with the model, `words` without it, `names` without the index too. */
  searchedBy?: 'meaning' | 'words' | 'names';
  /** Why the search was not by meaning. */
  note?: string;
  more?: string;
}

/** Several words describe something. One word is a name, or the start of one. */
export const isPlainWords = (query = '') => /\S\s+\S/.test(query);

/** A description always has something near it, so a longer list would be full every time, and seldom of more use. */
const [NAME_MATCHES, DESCRIPTION_MATCHES] = [12, 5];
const ENVELOPE_CHARS = 400;

/**
 * One page of ranked entries. Without a `limit` the page fits the answer size, and it has each entry's
 * details only where that costs no entry its place.
 */
export function pageOf<T>(
  entries: T[],
  { query, limit, offset = 0 }: ListRequest,
  show: (entry: T, detailed: boolean) => ListedSymbol,
) {
  const matches = isPlainWords(query) ? DESCRIPTION_MATCHES : NAME_MATCHES;
  const wanted = entries.slice(offset, offset + (limit ?? (query ? matches : entries.length)));
  function* shown(detailed: boolean) {
    for (const entry of wanted) yield show(entry, detailed);
  }
  const fitting = (detailed: boolean) => takeWithin(shown(detailed), LIMITS.answerChars - ENVELOPE_CHARS);

  let symbols = limit ? [...shown(Boolean(query))] : fitting(true);
  if (!query && symbols.length < wanted.length) symbols = fitting(false);
  const next = offset + symbols.length;
  const more = `${entries.length - next} more: pass offset ${next}${query ? '' : ', or a query in plain words'}.`;
  return { total: entries.length, symbols, ...(next < entries.length && { more }) };
}
