import { compare, explain as parseVersion } from '@renovatebot/pep440';
import { remembering } from './remembering.ts';

// The library parses and orders versions. Its own matching simplifies `<`, `>` and `.*`, so that part is here.

export interface Clause {
  operator: string;
  version: string;
  /** It ended in `.*`. */
  isPrefix?: boolean;
}

/** A version specifier of PEP 440. A version must meet every clause. */
export type Specifier = Clause[];

type Version = NonNullable<ReturnType<typeof explain>>;

const explain = remembering(parseVersion);

/** Orders by the numbers alone, which settles most comparisons without the library's parsing both sides again. */
function compareNumbers(a: Version, b: Version) {
  if (a.epoch !== b.epoch) return a.epoch - b.epoch;
  for (let at = 0; at < Math.max(a.release.length, b.release.length); at++) {
    const order = (a.release[at] ?? 0) - (b.release[at] ?? 0);
    if (order) return order;
  }
  return 0;
}

export const compareVersions = (a: string, b: string) =>
  compareNumbers(explain(a)!, explain(b)!) || compare(a, b);

const CLAUSE = /^(===|~=|==|!=|<=|>=|<|>)\s*([^\s*]+?)(\.\*)?$/;

function parseClause(text: string): Clause | undefined {
  const [, operator, version, star] = CLAUSE.exec(text.trim()) ?? [];
  if (!operator || !version) return undefined;
  if (operator === '===') return { operator, version };
  const parsed = explain(version);
  if (!parsed || (operator === '~=' && parsed.release.length < 2)) return undefined;
  // Old releases say `>=3.6.*`, which installers read as `>=3.6`.
  return { operator, version, ...(star && /^[=!]=$/.test(operator) && { isPrefix: true }) };
}

/** `undefined` if the text is no specifier. Quotes and missing or spare commas, which old releases have, are passed over. */
export function parseSpecifier(text: string): Specifier | undefined {
  const clauses = text
    .replace(/['"]/g, '')
    .split(/,|(?<=[\d*])\s*(?=[<>]|[!~=]=)/)
    .filter((each) => each.trim())
    .map(parseClause);
  return clauses.every((clause) => clause !== undefined) ? clauses : undefined;
}

export const printSpecifier = (specifier: Specifier) =>
  specifier.map(({ operator, version, isPrefix }) => operator + version + (isPrefix ? '.*' : '')).join(',');

const startsWith = (version: Version, epoch: number, release: number[]) =>
  version.epoch === epoch && release.every((part, at) => (version.release[at] ?? 0) === part);

function meets(text: string, version: Version, { operator, version: boundText, isPrefix }: Clause) {
  if (operator === '===') return text.toLowerCase() === boundText.toLowerCase();
  const bound = explain(boundText)!;
  if (isPrefix) return startsWith(version, bound.epoch, bound.release) === (operator === '==');
  const byNumbers = compareNumbers(version, bound);
  const order = byNumbers || compare(bound.local ? text : version.public, boundText);
  switch (operator) {
    case '==':
      return order === 0;
    case '!=':
      return order !== 0;
    case '<=':
      return order <= 0;
    case '>=':
      return order >= 0;
    case '<':
      return order < 0 && !(version.is_prerelease && !bound.is_prerelease && !byNumbers);
    case '>':
      return (
        order > 0 && !(version.is_postrelease && !bound.is_postrelease && !bound.is_prerelease && !byNumbers)
      );
    default:
      return order >= 0 && startsWith(version, bound.epoch, bound.release.slice(0, -1));
  }
}

/** A pre-release counts like any other version here. Whether to take one is the resolver's choice. */
export function allows(specifier: Specifier, version: string) {
  if (!specifier.length) return true;
  const parsed = explain(version);
  return parsed !== null && specifier.every((clause) => meets(version, parsed, clause));
}

export const isVersion = (text: string) => explain(text) !== null;

export const isPrerelease = (version: string) => explain(version)?.is_prerelease === true;

export const releaseNumbers = (version: string) => explain(version)?.release ?? [];

export const isSameVersion = (a: string, b: string) =>
  a === b || (isVersion(a) && isVersion(b) && !compareVersions(a, b));

/** The one version that a specifier names, if it does. */
export const exactVersionIn = (specifier: Specifier) =>
  specifier.find(({ operator, isPrefix }) => /^===?$/.test(operator) && !isPrefix)?.version;

export const namesPrerelease = (specifier: Specifier) =>
  specifier.some(({ operator, version }) => operator !== '!=' && isPrerelease(version));
