import type { Observation } from '../tools/table.ts';
import type { Finding, Verdict } from '../verify/finding.ts';

export type StopReason = 'answered' | 'turn-limit' | 'stopped' | 'model-error' | 'invalid-input';

export interface AskResult {
  stopReason: StopReason;
  answer?: string;
  /** The loop's own verdict on the code in the answer. An answer without code has none. */
  verdict?: Verdict;
  findings?: Finding[];
  /** The packages behind the verdict, as `name@version`. */
  versions?: string[];
  /** Why there is no answer. */
  message?: string;
  turns: number;
}

export type AgentEvent =
  | { type: 'said'; text: string }
  | { type: 'called'; tool: string; input: unknown; observation: Observation; ms: number }
  | { type: 'sent-back'; findings: Finding[] };
