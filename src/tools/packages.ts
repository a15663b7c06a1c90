import { z } from 'zod';
import { LIMITS } from '../core/limits.ts';
import { takeWithin } from '../core/text.ts';
import { parseSpec } from '../packages/spec.ts';
import { legacyFlagIn, specsIn } from '../pasted/package-specs.ts';
import { name } from './inputs.ts';
import { defineTool } from './tool.ts';

export const install = defineTool({
  description:
    'Install npm packages, or change their versions. Do this before anything else about a package.',
  input: z.strictObject({
    packages: z
      .array(z.string().max(LIMITS.fileChars))
      .min(1)
      .max(200)
      .describe('Such as "name" or "name@1.2.3"'),
    legacyPeerDeps: z.boolean().optional().describe('From now on, neither install peers nor check them'),
  }),
  changesPackages: true,
  outlastsVersions: true,
  async run(
    { packages, legacyPeerDeps = legacyFlagIn(packages.join('\n')) },
    { workspace, onProgress, signal },
  ) {
    const add = packages.flatMap(specsIn);
    const asked = add.map((spec) => parseSpec(spec).alias);
    const { dependencies, warnings } = await workspace.contents.changePackages(
      { add, legacyPeerDeps },
      { onProgress, signal },
    );
    const all = dependencies.filter((dependency) => asked.includes(dependency.name));
    const installed = takeWithin(all, LIMITS.answerChars - 1000);
    return {
      installed,
      ...(warnings.length > 0 && { warnings: takeWithin(warnings, 800) }),
      ...(installed.length < all.length && {
        more: `${all.length - installed.length} more were installed: read_file package.json lists them.`,
      }),
    };
  },
});

export const uninstall = defineTool({
  description: 'Remove installed packages.',
  input: z.strictObject({ packages: z.array(name).min(1).max(200) }),
  changesPackages: true,
  outlastsVersions: true,
  async run({ packages }, { workspace, signal }) {
    const { installation } = await workspace.contents.settled();
    const removed = packages.filter((alias) =>
      installation.dependencies.some((other) => other.name === alias),
    );
    await workspace.contents.changePackages({ remove: removed }, { signal });
    return { removed };
  },
});

export const package_info = defineTool({
  description:
    'Whether a package exists, with its versions, age, entry points and warnings. Installs nothing.',
  input: z.strictObject({ name }),
  readOnly: true,
  outlastsVersions: true,
  run: (input, { workspace }) => workspace.services.packages.info(input.name),
});
