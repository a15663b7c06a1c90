import type { z } from 'zod';
import type { Language } from '../core/language.ts';
import type { InstallOptions } from '../workspace/contents.ts';
import type { Workspace } from '../workspace/workspace.ts';

export interface ApprovalRequest {
  kind: 'install' | FileChange['kind'] | 'leave-sandbox';
  /** A question for the user. It quotes names and warnings, and nothing else that a model or a package wrote. */
  question: string;
}

/** Answered by the user alone: it is an argument of the call, which no tool's input can reach. */
export type Approve = (request: ApprovalRequest) => Promise<boolean>;

export interface CallOptions extends InstallOptions {
  /** A model's calls are guarded, and what it wrote is never taken for evidence. */
  byAgent?: boolean;
  /** Asks the user about an agent's call. Without it, the answer is no. */
  approve?: Approve;
  /** The language of an input that does not tell its own. Left out, it is TypeScript. */
  usualLanguage?: Language;
}

export interface ToolContext extends CallOptions {
  workspace: Workspace;
  signal: AbortSignal;
}

export interface FileChange {
  kind: 'overwrite' | 'delete';
  path: string;
}

/** All that the rest of the product knows of a tool, so that a new one is declared in one place. */
export interface Tool<Schema extends z.ZodType = z.ZodType, Value extends object = object> {
  /** Written for a model, which pays for each character. */
  description: string;
  input: Schema;
  /** A hint for other agents' frameworks. */
  readOnly?: boolean;
  /** It never reaches a registry or any other server. */
  isOffline?: boolean;
  /** An agent needs approval where the file is the user's, and the change can be undone. */
  changesFile?(input: z.output<Schema>): FileChange | undefined;
  changesPackages?: boolean;
  /** Its answer stays true, for the agent's memory, when an installed version changes. */
  outlastsVersions?: boolean;
  run(input: z.output<Schema>, context: ToolContext): Promise<Value>;
}

export const defineTool = <Schema extends z.ZodType, Value extends object>(tool: Tool<Schema, Value>) => tool;
