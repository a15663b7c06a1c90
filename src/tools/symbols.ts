import { z } from 'zod';
import { language, maxChars, name, withSource } from './inputs.ts';
import { aboutModule } from './language.ts';
import { defineTool } from './tool.ts';

const module = name.describe('As imported: "name", "name/subpath", "node:fs", "./file.ts" or "os.path"');

export const list_symbols = defineTool({
  description: 'List what an installed module really exports, or search its names, members and docs.',
  input: z.strictObject({
    module,
    language,
    query: z.string().max(500).optional().describe('Plain words'),
    limit: z.int().min(1).max(500).optional(),
    offset: z.int().min(0).optional(),
  }),
  readOnly: true,
  run: ({ language, ...request }, context) =>
    aboutModule(request.module, language, context, (tools) =>
      tools.listSymbols(context.workspace, request, context.signal),
    ),
});

export const describe_symbol = defineTool({
  description: 'The signatures, options, members, docs and import line of one export.',
  input: z.strictObject({
    module,
    symbol: name.describe('A dotted path, such as "Client.send"'),
    language,
    maxChars,
  }),
  readOnly: true,
  run: ({ language, ...request }, context) =>
    aboutModule(request.module, language, context, (tools) =>
      tools.describeSymbol(context.workspace, request, context.signal),
    ),
});

export const complete = defineTool({
  description: 'What may be written at a position in code. Lines and columns start at 1.',
  input: withSource({ line: z.int().min(1), column: z.int().min(1) }),
  readOnly: true,
  async run({ line, column, ...source }, { workspace, signal, usualLanguage }) {
    const { queries } = await workspace.openAt({ ...source, usualLanguage }, line, signal);
    return queries.complete({ line, column });
  },
});
