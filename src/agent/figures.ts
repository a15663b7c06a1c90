import type { Finding } from '../verify/finding.ts';
import { ofType, type AgentEvent } from './events.ts';
import { workMsOf } from './progress.ts';

/** One bad call is ordinary. A warning takes at least `count`, and more than `share` of all calls. */
const THRESHOLDS = { violations: { count: 2, share: 0.2 }, failures: { count: 3, share: 0.5 } };

const VIOLATIONS = /^(UNKNOWN_TOOL|INVALID_INPUT)$/;
const INVENTIONS =
  /^(unknown-(?!name)|not-a-method|default-vs-named|wrong-arguments|types-lie|only-throws|cannot-install)/;

function findingsIn(event: AgentEvent) {
  const holder = event.type === 'call' && event.observation.ok ? event.observation.value : event;
  return 'findings' in holder && Array.isArray(holder.findings) ? (holder.findings as Finding[]) : [];
}

/** The figures of one task. */
export function figuresOf(events: AgentEvent[]) {
  const replies = ofType(events, 'reply');
  const calls = ofType(events, 'call');
  const codes = calls.flatMap(({ observation }) => (observation.ok ? [] : observation.code));
  const violations = codes.filter((code) => VIOLATIONS.test(code)).length;
  const passes = (count: number, limit: { count: number; share: number }) =>
    count >= limit.count && count / calls.length > limit.share;
  const latencies = calls.map(({ ms }) => ms).sort((a, b) => a - b);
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
    medianToolMs: latencies[latencies.length >> 1],
    violationRate: calls.length ? violations / calls.length : 0,
    inventionsCaught: new Set(invented.map(({ symbol, message }) => symbol ?? message)).size,
    warning: passes(violations, THRESHOLDS.violations)
      ? `${violations} of ${calls.length} calls broke their schema. Try another action style or a stronger model.`
      : passes(codes.length, THRESHOLDS.failures)
        ? `${codes.length} of ${calls.length} calls failed. Open them to see why.`
        : undefined,
  };
}
