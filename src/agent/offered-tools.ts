import { z } from 'zod';
import { inputSchemaOf, TOOLS, type ToolName } from '../tools/table.ts';

/** Only the loop has these two, so they are not in the table. */
export const ASK_USER = {
  description: 'Ask the user, when the task could mean different things.',
  input: z.strictObject({
    question: z.string().trim().min(1).max(1000),
    choices: z.array(z.string().max(200)).max(6).optional(),
  }),
};
export const CODE_ACTION = { name: 'code', input: z.strictObject({ code: z.string() }) };

/** What a code action may call. */
export const LOOKUP_TOOLS = [
  'install',
  'package_info',
  'list_symbols',
  'describe_symbol',
  'complete',
  'check',
  'diff_versions',
  'ask_user',
] as const satisfies (ToolName | 'ask_user')[];

/** The whole table takes about 3,000 tokens. A smaller context is told only of these; the others still work. */
const ROOMY_CONTEXT = 12_000;
const ESSENTIAL_TOOLS = /^(install|list_symbols|describe_symbol|verify|ask_user)$/;
const ESSENTIAL_INPUTS = /^(packages|module|query|symbol|code|question)$/;

export interface OfferedTool {
  name: string;
  description: string;
  schema: { properties: Record<string, { type?: string; items?: { type?: string } }>; required?: string[] };
}

const ALL = Object.entries({ ...TOOLS, ask_user: ASK_USER }).map(
  ([name, tool]) => ({ name, description: tool.description, schema: inputSchemaOf(tool) }) as OfferedTool,
);

const ESSENTIAL = ALL.filter(({ name }) => ESSENTIAL_TOOLS.test(name)).map(({ schema, ...tool }) => {
  const properties = Object.entries(schema.properties).filter(([key]) => ESSENTIAL_INPUTS.test(key));
  return { ...tool, schema: { ...schema, properties: Object.fromEntries(properties) } };
});

export const isSmall = (contextTokens: number) => contextTokens < ROOMY_CONTEXT;

export const offeredTools = (contextTokens: number) => (isSmall(contextTokens) ? ESSENTIAL : ALL);

/** `{module: string, query?: string}` */
export function inputsInBrief({ schema: { properties, required = [] } }: OfferedTool) {
  const fields = Object.entries(properties).map(
    ([key, { type = 'any', items }]) =>
      `${key}${required.includes(key) ? '' : '?'}: ${items ? `${items.type}[]` : type}`,
  );
  return `{${fields.join(', ')}}`;
}
