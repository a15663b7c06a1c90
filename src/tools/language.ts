import { hasCode } from '../core/failure.ts';
import type { Language } from '../core/language.ts';
import type { LanguageTools } from '../workspace/language-tools.ts';
import { holdsPython, languageOfName, TOOLS_OF } from '../workspace/languages.ts';
import type { ToolContext } from './tool.ts';

/** The language that a call about a module or a package goes to. */
export const toolsFor = async (
  name: string,
  given: Language | undefined,
  { workspace, usualLanguage }: ToolContext,
) => TOOLS_OF[given ?? (await languageOfName(workspace, name)) ?? usualLanguage ?? 'typescript'];

/** Asks about a module. One that npm lacks may be of Python's standard library, in a workspace that has Python. */
export async function aboutModule<Value>(
  module: string,
  given: Language | undefined,
  context: ToolContext,
  ask: (tools: LanguageTools) => Promise<Value>,
) {
  const tools = await toolsFor(module, given, context);
  return ask(tools).catch(async (error: unknown) => {
    const mayBePython = !given && tools !== TOOLS_OF.python && /^\w[\w.]*$/.test(module);
    if (!mayBePython || !hasCode(error, 'NOT_INSTALLED') || !(await holdsPython(context.workspace)))
      throw error;
    return ask(TOOLS_OF.python).catch((other: unknown) =>
      Promise.reject(hasCode(other, 'SYMBOL_NOT_FOUND') ? other : error),
    );
  });
}
