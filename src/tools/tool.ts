import type { z } from 'zod';
import type { InstallOptions } from '../workspace/contents.ts';
import type { Workspace } from '../workspace/workspace.ts';
import type { Approve } from './approvals.ts';

export interface CallOptions extends InstallOptions {
  /** A model's calls are guarded, and what it wrote is never taken for evidence. */
  byAgent?: boolean;
  /** Asks the user about an agent's call. Without it, the answer is no. */
  approve?: Approve;
}

export interface ToolContext extends CallOptions {
  workspace: Workspace;
  signal: AbortSignal;
}

export interface Tool<Input = never, Value extends object = object> {
  /** Written for a model, which pays for each character. */
  description: string;
  input: z.ZodType;
  run(input: Input, context: ToolContext): Promise<Value>;
}

export const defineTool = <Schema extends z.ZodType, Value extends object>(tool: {
  description: string;
  input: Schema;
  run(input: z.output<Schema>, context: ToolContext): Promise<Value>;
}) => tool;
