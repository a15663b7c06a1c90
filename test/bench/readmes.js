// Verifies the examples in packages' own READMEs, to find false alarms: `npm run readmes [-- NAME...]`.
// It prints each refusal. Only a reader can tell a README's own fault from ours.
import { workspaceIn } from '../support/page.js';
import { openApp } from './open-app.js';
import { examplesIn, readmeOf } from './readme-examples.js';
import { README_PACKAGES } from './readme-packages.js';

const asked = process.argv.slice(2);
const { page, close } = await openApp();
const counts = { packages: 0, examples: 0, verified: 0, unverified: 0, refuted: 0 };
const reasons = {};
for (const packages of README_PACKAGES.filter(([name]) => !asked.length || asked.includes(name))) {
  const [name] = packages;
  const workspace = await workspaceIn(page);
  const { installed } = await workspace.value('install', { packages });
  const { version } = installed.find((each) => each.name === name);
  const examples = examplesIn(await readmeOf(workspace, name), name, packages);
  if (examples.length) counts.packages++;
  for (const code of examples) {
    const { verdict, findings } = await workspace.value('verify', { code, timeoutMs: 1500, driftWaitMs: 0 });
    counts.examples++;
    counts[verdict]++;
    if (verdict === 'unverified') reasons[findings[0].kind] = (reasons[findings[0].kind] ?? 0) + 1;
    for (const { kind, message, line } of findings.filter(({ severity }) => severity === 'error'))
      console.log(`${name}@${version} ${kind}: ${message}\n    ${code.split('\n')[line - 1]?.trim() ?? ''}`);
  }
  await workspace.dispose();
}
console.log(counts, 'The first reason for each unverified example:', reasons);
await close();
