import type { PastedCode } from '../../pasted/code.ts';
import { PIP_COMMAND } from '../../pasted/language.ts';
import { specsInCommand } from '../../pasted/package-specs.ts';
import type { Verdict } from '../../verify/finding.ts';

/** What is known once the code in an answer has been verified. */
export interface Checked {
  pasted: PastedCode;
  verdictAt(line: number, endLine: number): Verdict;
  stdout: string;
  versions: string[];
  /** Whether a package that the code uses has this export or member. */
  isReal(path: string): Promise<boolean>;
}

/** `told` is nothing to check, and `harmless` is not checked but can hide no use of an API. */
export type Standing = Verdict | 'told' | 'harmless' | 'unchecked';

const STARTS_A_PROGRAM =
  /^\s*(?:[$%>]\s*)?(?:(?:npx |uv run )?(?:node|tsx|ts-node|tsc|bun|deno run|python3?|uv run)(?: --[\w-]+)*(?: [\w./-]+)?|(?:npm|pnpm|yarn) (?:start|test|init(?: -y)?|run [\w:-]+)|(?:cd|mkdir|source|python3? -m venv) [\w./-]+)\s*$/;

/** A line that only installs packages or starts the program. */
export const isCommand = (line: string) =>
  line
    .replace(/\s#.*/, '')
    .split(/&&|;/)
    .every((part) => specsInCommand(part) ?? (PIP_COMMAND.test(part) || STARTS_A_PROGRAM.test(part)));
