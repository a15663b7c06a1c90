import { z } from 'zod';
import { groupBy } from '../core/group-by.ts';
import { LIMITS } from '../core/limits.ts';
import { takeWithin } from '../core/text.ts';
import { languageOfSpecs, TOOLS_OF } from '../workspace/languages.ts';
import { language, name } from './inputs.ts';
import { toolsFor } from './language.ts';
import { defineTool } from './tool.ts';

export const install = defineTool({
  description:
    'Install npm or Python packages, or change their versions. Do this before anything else about a package.',
  input: z.strictObject({
    packages: z
      .array(z.string().max(LIMITS.fileChars))
      .min(1)
      .max(200)
      .describe('Such as "name", "name@1.2.3" or, for Python, "name==1.2.3"'),
    language,
    legacyPeerDeps: z.boolean().optional().describe('From now on, neither install peers nor check them'),
  }),
  changesPackages: true,
  outlastsVersions: true,
  async run({ packages, language, legacyPeerDeps }, { workspace, onProgress, signal, usualLanguage }) {
    const tools = TOOLS_OF[language ?? languageOfSpecs(packages) ?? usualLanguage ?? 'typescript'];
    const options = { legacyPeerDeps, onProgress, signal };
    const { installed: all, warnings, listedIn, ...rest } = await tools.install(workspace, packages, options);
    const installed = takeWithin(all, LIMITS.answerChars - 1000);
    return {
      installed,
      ...rest,
      ...(warnings.length > 0 && { warnings: takeWithin(warnings, 800) }),
      ...(installed.length < all.length && {
        more: `${all.length - installed.length} more were installed: read_file ${listedIn} lists them.`,
      }),
    };
  },
});

export const uninstall = defineTool({
  description: 'Remove installed packages.',
  input: z.strictObject({ packages: z.array(name).min(1).max(200), language }),
  changesPackages: true,
  outlastsVersions: true,
  async run({ packages, language }, context) {
    const owners = await Promise.all(packages.map((each) => toolsFor(each, language, context)));
    const answers = [];
    for (const [tools, names] of groupBy(packages, (each) => owners[packages.indexOf(each)]!))
      answers.push(await tools.uninstall(context.workspace, names, { signal: context.signal }));
    return answers.length > 1 ? { removed: answers.flatMap(({ removed }) => removed) } : answers[0]!;
  },
});

export const package_info = defineTool({
  description:
    'Whether a package exists, with its versions, age, entry points and warnings. Installs nothing.',
  input: z.strictObject({ name, language }),
  readOnly: true,
  outlastsVersions: true,
  run: async ({ name, language }, context) =>
    (await toolsFor(name, language, context)).packageInfo(context.workspace, name),
});
