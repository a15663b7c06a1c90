import { LIMITS } from '../core/limits.ts';
import { plural, takeWithin } from '../core/text.ts';
import type { Finding } from '../verify/finding.ts';

const ENVELOPE_CHARS = 500;

const brief = (found: Finding): Finding => ({
  ...found,
  quote: undefined,
  suggestions: found.suggestions
    .slice(0, 3)
    .map(({ name, signature, confidence }, at) => (at ? { name } : { name, signature, confidence })),
});

/** Findings come worst first. Edits and signatures go before any finding does. */
export function fitFindings(all: Finding[], maxChars: number = LIMITS.answerChars) {
  const room = maxChars - ENVELOPE_CHARS;
  if (JSON.stringify(all).length <= room) return { findings: all };
  const findings = takeWithin(all.map(brief), room);
  const left = all.length - findings.length;
  return {
    findings,
    more: `${all.length >= LIMITS.findings ? 'At least ' : ''}${left ? plural(left, 'more finding') : 'More detail'}: pass a larger maxChars.`,
  };
}
