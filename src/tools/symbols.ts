import { z } from 'zod';
import { projectOf } from '../verify/subject.ts';
import { maxChars, name, withSource } from './inputs.ts';
import { defineTool } from './tool.ts';

const module = name.describe('As imported: "name", "name/subpath", "node:fs" or "./file.ts"');

export const list_symbols = defineTool({
  description: 'List what an installed module really exports, or search its names, members and docs.',
  input: z.strictObject({
    module,
    query: z.string().max(500).optional().describe('Plain words'),
    limit: z.int().min(1).max(500).optional(),
    offset: z.int().min(0).optional(),
  }),
  readOnly: true,
  run: (request, { workspace, signal }) => workspace.listSymbols(request, signal),
});

export const describe_symbol = defineTool({
  description: 'The signatures, options, members, docs and import line of one export.',
  input: z.strictObject({ module, symbol: name.describe('A dotted path, such as "Client.send"'), maxChars }),
  readOnly: true,
  run: (input, { workspace, signal }) =>
    workspace.describeSymbol(input.module, input.symbol, input.maxChars, signal),
});

export const complete = defineTool({
  description: 'What may be written at a position in code. Lines and columns start at 1.',
  input: withSource({ line: z.int().min(1), column: z.int().min(1) }),
  readOnly: true,
  async run({ line, column, ...source }, { workspace, signal }) {
    const subject = await workspace.openAt(source, line, signal);
    return workspace.services.compiler.complete(projectOf(subject), subject.path, { line, column });
  },
});
