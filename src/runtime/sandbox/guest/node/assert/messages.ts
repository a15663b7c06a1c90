import { withoutGaps } from '../../gaps.ts';
import { shortestEdits, type Edit } from '../util/diff.ts';
import { inspect } from '../util/inspect.ts';

export interface Failure {
  actual?: unknown;
  expected?: unknown;
  operator?: string;
  message?: unknown;
  /** `full` shortens nothing. */
  diff?: string;
}

export const DIFFED: Record<string, string> = {
  strictEqual: 'Expected values to be strictly equal:',
  deepStrictEqual: 'Expected values to be strictly deep-equal:',
  partialDeepStrictEqual: 'Expected values to be partially and strictly deep-equal:',
};
const LEGEND = '+ actual - expected';
/** How many unchanged lines are shown before the rest are skipped. */
const CONTEXT = 5;
const MAX_LINES = 50;

const isObject = (value: unknown) => typeof value === 'object' && value !== null;
const OPTIONS = {
  compact: false,
  customInspect: false,
  depth: 1000,
  maxArrayLength: Infinity,
  sorted: true,
  getters: true,
};
const show = (value: unknown) => withoutGaps(() => inspect(value, OPTIONS));

function printEdits(edits: Edit[]) {
  const lines: string[] = [];
  let unchanged: string[] = [];
  let skips = false;
  for (const [side, line] of edits) {
    if (!side) {
      unchanged.push(`  ${line}`);
      continue;
    }
    if (unchanged.length > CONTEXT + 2) {
      unchanged.splice(CONTEXT, unchanged.length - CONTEXT - 1, '...');
      skips = true;
    }
    lines.push(...unchanged, `${side > 0 ? '+' : '-'} ${line}`);
    unchanged = [];
  }
  const text = [...lines, ...unchanged.slice(0, CONTEXT)].join('\n').trimEnd();
  return `${LEGEND}${skips ? '\n... Skipped lines' : ''}\n\n${text}`;
}

function oneLineDiff({ actual, expected }: Failure, left: string, right: string) {
  const length = left.length + right.length;
  const quotes = 2 * [actual, expected].filter((value) => typeof value === 'string').length;
  if (length - quotes <= 12 && (actual !== 0 || expected !== 0)) return `\n${left} !== ${right}`;
  const at = left.split('').findIndex((character, index) => character !== right[index]);
  return `${LEGEND}\n\n+ ${left}\n- ${right}${length <= 80 && at > 2 ? `\n${' '.repeat(at + 2)}^` : ''}`;
}

function difference(failure: Failure) {
  const { actual, expected, operator, message, diff } = failure;
  const [left, right] = [show(actual), show(expected)];
  const [leftLines, rightLines] = [left.split('\n'), right.split('\n')];
  const areObjects = isObject(actual) && isObject(expected);
  const byReference =
    operator === 'strictEqual' &&
    (areObjects || (typeof actual === 'function' && typeof expected === 'function'));
  let title = byReference ? 'Expected "actual" to be reference-equal to "expected":' : DIFFED[operator!];
  let body;
  if (!areObjects && leftLines.length + rightLines.length === 2) body = oneLineDiff(failure, left, right);
  else if (left === right) {
    title = 'Values have same structure but are not reference-equal:';
    const isLong = leftLines.length > MAX_LINES && diff !== 'full';
    body = isLong ? `\n... Skipped lines\n${leftLines.slice(0, MAX_LINES).join('\n')}\n...}` : `\n${left}`;
  } else {
    const sameButForComma = (a: string, b: string) => a === b || `${a},` === b || a === `${b},`;
    body = printEdits(shortestEdits(leftLines, rightLines, isObject(actual) ? sameButForComma : undefined));
  }
  return `${message || title}\n${body}\n`;
}

function sameness({ actual, operator, diff }: Failure) {
  const title =
    operator === 'notDeepStrictEqual'
      ? 'Expected "actual" not to be strictly deep-equal to:'
      : Object(actual) === actual
        ? 'Expected "actual" not to be reference-equal to "expected":'
        : 'Expected "actual" to be strictly unequal to:';
  const lines = show(actual).split('\n');
  if (lines.length > MAX_LINES && diff !== 'full') lines.splice(MAX_LINES - 4, Infinity, '...');
  if (lines.length > 1) return `${title}\n\n${lines.join('\n')}\n`;
  return `${title}${lines[0]!.length > 5 ? '\n\n' : ' '}${lines[0]}`;
}

/** The text of an `AssertionError`. */
export function messageFor(failure: Failure) {
  const { actual, expected, operator, message, diff } = failure;
  if (Object.hasOwn(DIFFED, operator!)) return difference(failure);
  if (message !== undefined && message !== null) return String(message);
  if (operator === 'notStrictEqual' || operator === 'notDeepStrictEqual') return sameness(failure);
  const cut = (text: string, length: number) =>
    text.length > length && diff !== 'full' ? `${text.slice(0, length - 3)}...` : text;
  const [whole, other] = [show(actual), show(expected)];
  if (operator === 'notDeepEqual' && whole === other)
    return `Expected "actual" not to be loosely deep-equal to:\n\n${cut(whole, 1024)}`;
  const [left, right] = [cut(whole, 512), cut(other, 512)];
  if (operator === 'deepEqual')
    return `Expected values to be loosely deep-equal:\n\n${left}\n\nshould loosely deep-equal\n\n${right}`;
  if (operator === 'notDeepEqual')
    return `Expected values not to be loosely deep-equal:\n\n${left}\n\nshould not loosely deep-equal\n\n${right}`;
  return `${left} ${operator} ${right}`;
}
