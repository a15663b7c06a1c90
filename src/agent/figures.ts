import type { Finding } from '../verify/finding.ts';
import { BY_LOOP, ofType, type AgentEvent } from './events.ts';
import { workMsOf } from './progress.ts';

/** One bad call is ordinary. A warning takes at least `count`, and more than `share` of all calls. */
const THRESHOLDS = { violations: { count: 2, share: 0.2 }, failures: { count: 3, share: 0.5 } };

const VIOLATIONS = /^(UNKNOWN_TOOL|INVALID_INPUT)$/;
const INVENTIONS =
  /^(unknown-(?!name)|not-a-method|default-vs-named|wrong-arguments|types-lie|only-throws|cannot-install)/;

function medianOf(values: number[]) {
  const sorted = values.toSorted((a, b) => a - b);
  return sorted.length ? (sorted[(sorted.length - 1) >> 1]! + sorted[sorted.length >> 1]!) / 2 : undefined;
}

function findingsIn(event: AgentEvent) {
  if (event.type === 'verdict') return [...(event.mended?.findings ?? []), ...event.findings];
  const holder = event.type === 'call' && event.observation.ok ? event.observation.value : event;
  return 'findings' in holder && Array.isArray(holder.findings) ? (holder.findings as Finding[]) : [];
}

/** The figures of one task. */
export function figuresOf(events: AgentEvent[]) {
  const replies = ofType(events, 'reply');
  const calls = ofType(events, 'call').filter(({ parentId }) => parentId !== BY_LOOP);
  const codes = calls.flatMap(({ observation }) => (observation.ok ? [] : observation.code));
  const violations = codes.filter((code) => VIOLATIONS.test(code)).length;
  const passes = (count: number, limit: { count: number; share: number }) =>
    count >= limit.count && count / calls.length > limit.share;
  // A question takes no time of a tool's, and a code action's time has that of the calls within it.
  const timed = calls.filter(
    ({ tool, spanId }) => tool !== 'ask_user' && !calls.some(({ parentId }) => parentId === spanId),
  );
  const invented = events
    .flatMap(findingsIn)
    .filter((found) => found?.severity === 'error' && INVENTIONS.test(found.kind));
  return {
    turns: replies.length,
    inputTokens: replies.reduce((sum, { tokens }) => sum + tokens.input, 0),
    outputTokens: replies.reduce((sum, { tokens }) => sum + tokens.output, 0),
    estimated: replies.some(({ tokens }) => tokens.estimated),
    ms: workMsOf(events),
    calls: calls.length,
    medianToolMs: medianOf(timed.map(({ ms }) => ms)),
    violationRate: calls.length ? violations / calls.length : 0,
    inventionsCaught: new Set(invented.map(({ symbol, message }) => symbol ?? message)).size,
    warning: passes(violations, THRESHOLDS.violations)
      ? `${violations} of ${calls.length} calls broke their schema. Try another action style or a stronger model.`
      : passes(codes.length, THRESHOLDS.failures)
        ? `${codes.length} of ${calls.length} calls failed. Open them to see why.`
        : undefined,
  };
}
