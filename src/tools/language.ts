import type { Language } from '../core/language.ts';
import { languageOfName, TOOLS_OF } from '../workspace/languages.ts';
import type { ToolContext } from './tool.ts';

/** The language that a call about a module or a package goes to. */
export const toolsFor = async (
  name: string,
  given: Language | undefined,
  { workspace, usualLanguage }: ToolContext,
) => TOOLS_OF[given ?? (await languageOfName(workspace, name)) ?? usualLanguage ?? 'typescript'];
