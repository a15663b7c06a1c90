import { REDACTED } from '../../core/credentials.ts';
import { Failure } from '../../core/failure.ts';
import { LIMITS } from '../../core/limits.ts';
import { plural } from '../../core/text.ts';
import { jsonTypeOf, showValue, THIN_EVIDENCE, type ContractReport } from './report.ts';
import type { Shape, Variant } from './shape.ts';

type ObjectVariant = Extract<Variant, { is: 'object' }>;
type Json = Record<string, unknown>;

const join = (path: string, key: string) => (path ? `${path}.${key}` : key);

const accepts = (variant: Variant, value: unknown) =>
  variant.is === 'literal'
    ? variant.value === value
    : variant.is === 'anything' || variant.is === jsonTypeOf(value);

const shallowFit = (shape: Shape | undefined, value: unknown) =>
  shape?.variants().some((each) => accepts(each, value));

/** How well a value suits one of several variants of its own sort. A discriminant outweighs all else. */
function fitOf(variant: Variant, value: unknown) {
  if (variant.is === 'array')
    return (value as unknown[]).slice(0, 20).filter((item, index) => shallowFit(variant.at(index), item))
      .length;
  if (variant.is !== 'object') return 0;
  let fit = 0;
  for (const [key, { optional, shape }] of variant.fields) {
    const isTag = shape.variants().every(({ is }) => is === 'literal');
    if (!Object.hasOwn(value as Json, key)) fit -= optional ? 0 : 1;
    else if (shallowFit(shape, (value as Json)[key])) fit += isTag ? 4 : 2;
    else fit -= isTag && (value as Json)[key] !== REDACTED ? 100 : 0;
  }
  return fit;
}

function tally<T>(map: Map<string, T>, key: string, first: () => T) {
  if (!map.has(key)) map.set(key, first());
  return map.get(key)!;
}

export function assertFewEnough(samples: unknown[]) {
  if (samples.length > LIMITS.samples)
    throw new Failure('LIMIT_EXCEEDED', `There are more than ${LIMITS.samples} samples, which is the limit.`);
}

export function compareWithShape(root: Shape, samples: unknown[]): ContractReport {
  assertFewEnough(samples);
  const declared = new Map<string, { of: number; seen: number; nulls: number; optional: boolean }>();
  const unconsumed = new Map<string, ContractReport['unconsumed'][number]>();
  const mismatched = new Map<string, ContractReport['mismatched'][number]>();
  const redacted = new Set<string>();
  const offered = new Set<string>();
  /** The objects being walked. A type met inside itself counts towards its outer place. */
  const open = new Map<Variant, string>();
  let sample = 0;

  const field = (path: string, optional: boolean) =>
    tally(declared, path, () => ({ of: 0, seen: 0, nulls: 0, optional }));

  function mismatch(path: string, expected: string, value: unknown) {
    const first = () => ({ path, expected, got: showValue(value), count: 0, sample });
    tally(mismatched, `${jsonTypeOf(value)} ${path}`, first).count++;
  }

  function walkObject({ fields, rest }: ObjectVariant, value: Json, path: string, depth: number) {
    for (const [key, { optional, shape }] of fields) {
      const counts = field(join(path, key), optional);
      counts.of++;
      if (Object.hasOwn(value, key)) {
        counts.seen++;
        if (value[key] === null) counts.nulls++;
        walk(shape, value[key], join(path, key), depth);
      } else if (!optional) mismatch(join(path, key), shape.text(), undefined);
    }
    for (const [key, item] of Object.entries(value)) {
      if (fields.has(key)) continue;
      if (rest) walk(rest, item, join(path, '*'), depth);
      else
        tally(unconsumed, join(path, key), () => ({
          path: join(path, key),
          count: 0,
          type: jsonTypeOf(item),
        })).count++;
    }
  }

  function walk(shape: Shape, value: unknown, path: string, depth: number) {
    if (depth > LIMITS.sampleDepth)
      throw new Failure(
        'LIMIT_EXCEEDED',
        `Sample ${sample} is nested more than ${LIMITS.sampleDepth} deep, which is the limit.`,
      );
    const fitting = shape.variants().filter((each) => accepts(each, value));
    const takesWords = () =>
      shape.variants().some((each) => each.is === 'literal' && typeof each.value === 'string');
    if (!fitting.length && value === REDACTED && takesWords()) return void redacted.add(path);
    if (!fitting.length) return mismatch(path, shape.text(), value);
    const variant = fitting.reduce((best, each) => (fitOf(each, value) > fitOf(best, value) ? each : best));
    if (variant.is === 'array')
      for (const [index, item] of (value as unknown[]).entries()) {
        const element = variant.at(index);
        if (element) walk(element, item, path, depth + 1);
        else mismatch(path, `${index} elements`, item);
      }
    if (variant.is !== 'object') return;
    const outer = open.get(variant);
    const place = outer ?? path;
    if (fitting.length > 1 && !offered.has(place)) {
      offered.add(place);
      for (const other of fitting)
        if (other.is === 'object')
          for (const [key, { optional }] of other.fields) field(join(place, key), optional);
    }
    open.set(variant, place);
    walkObject(variant, value as Json, place, depth + 1);
    if (outer === undefined) open.delete(variant);
  }

  for (const value of samples) {
    sample++;
    walk(root, value, '', 0);
  }

  const fields = [...declared].map(([path, counts]) => ({ path, ...counts }));
  const neverSeen = fields.filter(({ seen }) => !seen);
  return {
    phantom: neverSeen.map(({ path, of, optional }) => ({
      path,
      of,
      note: !of ? 'in a variant that no sample matched' : optional ? 'optional' : undefined,
    })),
    redacted: [...redacted],
    unconsumed: [...unconsumed.values()],
    alwaysNull: fields
      .filter(({ seen, nulls }) => seen && seen === nulls)
      .map(({ path, nulls }) => ({
        path,
        count: nulls,
        note: nulls < THIN_EVIDENCE ? `The evidence is thin: ${plural(nulls, 'sample')}.` : undefined,
      })),
    mismatched: [...mismatched.values()].filter(({ path }) => declared.get(path)?.seen !== 0),
  };
}
