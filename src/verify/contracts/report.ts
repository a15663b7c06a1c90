/** Under this many sightings, a field that was always null may just be rare. */
export const THIN_EVIDENCE = 50;

/** Paths are dotted. They pass through arrays without a mark, and through a record's keys as `*`. */
export interface ContractReport {
  /** Declared, and never seen in the `of` objects that should have held it. */
  phantom: { path: string; of: number; note?: string }[];
  /** Seen, and not declared. */
  unconsumed: { path: string; count: number; type: string }[];
  alwaysNull: { path: string; count: number; note?: string }[];
  /** The paths of values that had to be compared with something, and were redacted when they were saved. */
  redacted: string[];
  /** `sample` is the first that shows it, from 1. */
  mismatched: { path: string; expected: string; got: string; count: number; sample: number }[];
}

export const jsonTypeOf = (value: unknown) =>
  value === null ? 'null' : Array.isArray(value) ? 'array' : typeof value;

export function showValue(value: unknown) {
  if (value === undefined) return 'nothing';
  if (typeof value === 'object') return jsonTypeOf(value);
  return `${typeof value} ${JSON.stringify(value).slice(0, 40)}`;
}
