import { asFailure } from '../../core/failure.ts';
import { runTool, type InputOf, type ToolName, type ValueOf } from '../../tools/table.ts';
import type { CallOptions } from '../../tools/tool.ts';
import type { Workspace } from '../../workspace/workspace.ts';

/** The page has room for all of an answer. */
export const WHOLE = { maxChars: 500_000 };

/** A tool's value, for the page, which shows a failure as an error. */
export const valueOf = <Name extends ToolName>(
  workspace: Workspace,
  name: Name,
  input: InputOf<Name>,
  options?: CallOptions,
) =>
  runTool(workspace, name, input, options).catch((error: unknown) => {
    throw asFailure(error);
  }) as Promise<ValueOf<Name>>;
