import type { z } from 'zod';
import { HOUR_MS } from './options.ts';

/** By a setting's path: what a person calls it and, for a number, its unit. */
const SETTINGS: Record<string, [name: string, unit?: string]> = {
  task: ['The task'],
  model: ['The model'],
  provider: ['The provider'],
  baseURL: ["The model's address"],
  name: ["The model's name"],
  apiKey: ['The API key'],
  contextTokens: ['The context', 'tokens'],
  maxOutputTokens: ['The limit for one reply', 'tokens'],
  style: ['The action style'],
  strategy: ['The strategy'],
  maxTurns: ['The limit of turns'],
  maxTokens: ['The limit of tokens'],
  maxCallsPerTool: ['The limit of calls'],
  maxMs: ['The time limit', 'ms'],
  maxToolMs: ["The limit for a tool's time", 'ms'],
  maxFirstChunkMs: ['The limit of silence', 'ms'],
  maxChunkMs: ['The limit of silence', 'ms'],
};

function amount(count: number | bigint, unit = '') {
  if (unit === 'ms' && count >= HOUR_MS) return `${Number(count) / 60_000} minutes`;
  return `${count.toLocaleString('en')} ${unit}`.trim();
}

function faultIn(issue: z.core.$ZodIssue, unit?: string) {
  if (issue.code === 'too_small')
    return issue.origin === 'string'
      ? 'is empty'
      : unit === 'ms'
        ? 'must be more than zero'
        : `must be at least ${amount(issue.minimum, unit)}`;
  if (issue.code === 'too_big')
    return `must be at most ${amount(issue.maximum, issue.origin === 'string' ? 'characters' : unit)}`;
  if (issue.code === 'invalid_value') return `must be one of ${issue.values.join(', ')}`;
  if (issue.code === 'invalid_type')
    return /int|number/.test(issue.expected) ? 'must be a whole number' : 'is missing, or of the wrong kind';
  return issue.message;
}

/** What is wrong with the agent's settings, in a sentence for each. */
export function explainSettings({ issues }: z.ZodError) {
  const sentences = issues.map((issue) => {
    if (issue.path[0] === 'history') return 'The history is not the events of an earlier task.';
    const [name, unit] = SETTINGS[String(issue.path.at(-1))] ?? [`The option ${issue.path.join('.')}`.trim()];
    return `${name} ${faultIn(issue, unit)}.`;
  });
  return [...new Set(sentences)].join('\n');
}
