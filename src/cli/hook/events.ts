import { z } from 'zod';
import { Problem } from '../problem.ts';

/** Agents give one field different types, so a field of another type counts as absent. */
const lenient = <T extends z.ZodType>(schema: T) => schema.optional().catch(undefined);
const string = lenient(z.string());

const toolInput = z.object({
  // Claude Code, Cursor and Gemini CLI.
  file_path: string,
  // Copilot's own runtime.
  path: string,
  // The agent that is built into VS Code.
  filePath: string,
  files: lenient(z.array(z.string())),
  replacements: lenient(z.array(z.object({ filePath: string }))),
  // A patch is `command` in Codex and `input` in VS Code.
  command: string,
  input: string,
});

const payload = z.object({
  cwd: string,
  hook_event_name: string,
  tool_name: string,
  // Copilot's runtime gives a patch as the whole input.
  tool_input: lenient(z.preprocess((input) => (typeof input === 'string' ? { input } : input), toolInput)),
  cursor_version: string,
  workspace_roots: lenient(z.array(z.string())),
  tool_result: lenient(z.object({ result_type: z.string() })),
});
type Payload = z.infer<typeof payload>;

/** VS Code ignores matchers, so the hook also hears of tools that only read a file. */
const EDITING_TOOL = /edit|write|create|replace|patch/i;
const PATCHED_FILE = /^\*\*\* (?:Add|Update) File: (.+)(?:\r?\n\*\*\* Move to: (.+))?/gm;

const patchedBy = (patch = '') =>
  [...patch.matchAll(PATCHED_FILE)].map(([, path, movedTo]) => (movedTo ?? path)?.trim());

function editedFiles({ tool_name: tool, tool_input: input }: Payload) {
  if (!input || (tool && !EDITING_TOOL.test(tool))) return [];
  const paths = [
    input.file_path ?? input.filePath ?? input.path,
    ...(input.files ?? []),
    ...(input.replacements ?? []).map(({ filePath }) => filePath),
    ...patchedBy(input.command ?? input.input),
  ];
  return [...new Set(paths.flatMap((path) => path || []))];
}

export interface Answer {
  code: number;
  stdout?: string;
  stderr?: string;
}

const reply = (fields: object): Answer => ({ code: 0, stdout: JSON.stringify(fields) });

function answerTo(event: Payload, findings: string | undefined): Answer {
  if (findings === undefined) return { code: 0 };
  // After a tool has run, Cursor and Copilot's runtime pass only these fields on to the model.
  if (event.cursor_version) return reply({ additional_context: findings });
  if (event.tool_result) return reply({ additionalContext: findings });
  // On exit code 2, Gemini CLI tells the user that the hook failed and the model that the edit failed.
  if (event.hook_event_name === 'AfterTool')
    return reply({ hookSpecificOutput: { hookEventName: 'AfterTool', additionalContext: findings } });
  return { code: 2, stderr: findings };
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text.replace(/^\uFEFF/, ''));
  } catch {
    throw new Problem(
      'The input is not JSON. "touchstone hook" reads the event that a coding agent sends on stdin after an edit.',
    );
  }
}

export interface HookEvent {
  cwd?: string;
  /** What was written, as the agent names it: absolute, or relative to `cwd`. */
  files: string[];
  /** How to exit and what to print, so that this agent's model reads the findings. */
  answer(findings: string | undefined): Answer;
}

/** Reads what a coding agent sends to a hook after it has used a tool. */
export function readHookEvent(text: string): HookEvent {
  const event = payload.catch({}).parse(parseJson(text));
  return {
    cwd: event.cwd || event.workspace_roots?.[0],
    files: editedFiles(event),
    answer: (findings) => answerTo(event, findings),
  };
}
