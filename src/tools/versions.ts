import { z } from 'zod';
import { LIMITS } from '../core/limits.ts';
import { takeWithin } from '../core/text.ts';
import { changesMatching, linesMatching, type ChangedSymbol } from '../symbols/diff.ts';
import { fitFindings } from './fit-findings.ts';
import { fitLists } from './fit-lists.ts';
import { language, maxChars, name } from './inputs.ts';
import { toolsFor } from './language.ts';
import { defineTool } from './tool.ts';

export const diff_versions = defineTool({
  description:
    'How to migrate between two versions of a package: what was removed and its replacement, changed, deprecated and added.',
  input: z.strictObject({
    name: name.describe('A package, or one of its subpaths'),
    from: name,
    to: name,
    language,
    query: z.string().max(200).optional().describe('Only names that contain this'),
    maxChars,
  }),
  readOnly: true,
  outlastsVersions: true,
  async run({ name, from, to, language, query = '', maxChars = LIMITS.answerChars }, context) {
    const { workspace, signal } = context;
    const tools = await toolsFor(name, language, context);
    const { diff, changelog, entryPoints, ...versions } = await tools.diffVersions(
      workspace,
      name,
      [from, to],
      signal,
    );
    const brief = ({ name, replacement, breaking }: ChangedSymbol) => ({ name, replacement, breaking });
    const lines = takeWithin(linesMatching(changelog, query), maxChars / 4);
    return {
      ...versions,
      ...fitLists(
        changesMatching(diff, query),
        maxChars * 0.9 - 500 - JSON.stringify(lines).length,
        'pass a query or a larger maxChars',
        brief,
      ),
      changelog: lines.length ? lines : undefined,
      entryPoints: {
        added: takeWithin(entryPoints.added, maxChars / 20),
        removed: takeWithin(entryPoints.removed, maxChars / 20),
      },
    };
  },
});

export const check_upgrade = defineTool({
  description: 'The uses in all files that would break on another version of a package. Changes nothing.',
  input: z.strictObject({ package: name.describe('Such as "name@2" or "name==2.1"'), language, maxChars }),
  readOnly: true,
  async run(input, context) {
    const { workspace, signal } = context;
    const tools = await toolsFor(input.package, input.language, context);
    const { findings, paths, ...rest } = await tools.checkUpgrade(workspace, input.package, { signal });
    return { ...rest, filesChecked: paths.length, ...fitFindings(findings, input.maxChars) };
  },
});
