import type { Sighting, Use } from '../checker/examine/examination.ts';
import type { Observed, Raised, Warned } from '../runtime/observed.ts';

export type PlacedUse = Use & { path: string };
export type PlacedSighting = Sighting & { path: string };

const SAYS_UNUSED =
  /\b(unknown|unsupported|unexpected|unrecogni[sz]ed|invalid|ignored|not (supported|used|valid|recogni[sz]ed))\b/i;

/** The name that an exception shows to be missing. A missing attribute of `None` only shows that a value was. */
function sightingOf(
  { types, name, holder, keywords, place, raisedIn, isUncaught, failedTest }: Raised,
  isOfPackage: (module: string) => boolean,
) {
  if (!name) return undefined;
  const { path, ...range } = place;
  const seen = { name, path, place: range, isUncaught: isUncaught || failedTest !== undefined };
  if (holder) {
    const module = [holder.module, ...holder.bases].find(isOfPackage);
    // Code often tries a value for an attribute, and goes another way without it.
    if (holder.qualname === 'NoneType' || (!seen.isUncaught && !module)) return undefined;
    const owner =
      holder.kind === 'module'
        ? `the module ${holder.module}`
        : `${holder.kind === 'class' ? 'the class ' : ''}${holder.qualname}`;
    return { ...seen, of: 'member' as const, owner, module, names: holder.names };
  }
  if (types.includes('ModuleNotFoundError')) return raisedIn ? undefined : { ...seen, of: 'module' as const };
  return types.includes('TypeError')
    ? { ...seen, of: 'keyword' as const, module: raisedIn, names: keywords }
    : undefined;
}

/** The keywords of a call that a warning or an exception says were of no use. */
function unusedIn({ message, place, types }: Warned | Raised, uses: PlacedUse[]): PlacedSighting[] {
  const { path, ...range } = place;
  if (
    !SAYS_UNUSED.test(message) ||
    !/\b(keyword|kwarg|argument|parameter|option)s?\b/i.test(message) ||
    /deprecat/i.test(`${types} ${message}`)
  )
    return [];
  return uses
    .filter(
      (use) => use.path === path && use.end === `${range.endLine}:${range.endColumn}` && !use.isDeclared,
    )
    .filter(({ symbol }) => message.split(/['"`]/).includes(symbol))
    .map(({ symbol }) => ({ of: 'keyword', name: symbol, path, place: range, isUncaught: false }));
}

/** Every name that a run has shown to be missing. `asked` are the uses whose questions it answered, in order. */
export function sightingsIn(
  { raised, warned, answers }: Observed,
  uses: PlacedUse[],
  asked: PlacedUse[],
  isOfPackage: (module: string) => boolean,
): PlacedSighting[] {
  const denied = asked.flatMap(({ symbol, path, isSettledByAnswer, line, column, endLine, endColumn }, at) =>
    isSettledByAnswer && answers[at]?.exists === false
      ? {
          of: 'member' as const,
          name: symbol,
          path,
          place: { line, column, endLine, endColumn },
          isUncaught: false,
          names: answers[at].names,
        }
      : [],
  );
  return [
    ...raised.flatMap((each) => sightingOf(each, isOfPackage) ?? []),
    ...[...warned, ...raised.filter(({ isUncaught, name }) => isUncaught && !name)].flatMap((each) =>
      unusedIn(each, uses),
    ),
    ...denied,
  ];
}
