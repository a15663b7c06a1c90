// Verifies the examples in packages' own READMEs, to find false alarms: `npm run readmes [-- NAME...]`.
// It prints each refutation that real Node does not confirm by failing too. Those need a reader's judgement.
import { isBuiltin } from 'node:module';
import ts from 'typescript';
import { workspaceIn } from '../support/page.js';
import { runOnNode } from '../support/real-node.js';
import { openApp } from './open-app.js';

const PACKAGES =
  `uuid commander yargs marked cheerio qs yaml picocolors lru-cache fuse.js jsonwebtoken slugify
  pretty-ms camelcase query-string deepmerge fast-xml-parser xml2js superjson ts-pattern neverthrow yup superstruct
  p-map eventemitter3 mitt picomatch path-to-regexp magic-string acorn cron-parser bignumber.js mustache jsonc-parser
  sanitize-html turndown tinycolor2 diff graphql express`.split(/\s+/);
const EXAMPLES_EACH = 10;

async function readmeOf(workspace, name) {
  for (const file of ['README.md', 'readme.md', 'Readme.md']) {
    const read = await workspace.call('read_file', {
      path: `node_modules/${name}/${file}`,
      maxChars: 500_000,
    });
    if (read.ok) return read.value.content;
  }
  return '';
}

/** A README imports once, so an example that uses a name which an earlier one imported is given that line. */
function examplesIn(readme, name) {
  const blocks = [...readme.matchAll(/^``` ?(?:m?js|javascript|ts|typescript)\r?\n([^]*?)^```/gm)].map(
    ([, code]) => code,
  );
  const importsIt = (text) => text.includes(`'${name}'`) || text.includes(`"${name}"`);
  const imports = blocks
    .flatMap((block) => block.split('\n'))
    .filter((line) => /^(import|const|var|let) /.test(line) && importsIt(line));
  const namesIn = (line) => line.replace(/^\w+|from.*|=.*|\bas\b/g, '').match(/[\w$]+/g) ?? [];
  const uses = (block) => (line) =>
    namesIn(line).some((local) => block.includes(`${local}(`) || block.includes(`${local}.`));
  const whole = blocks.map((block) =>
    importsIt(block) ? block : `${imports.find(uses(block)) ?? ''}\n${block}`,
  );
  // Other names in a README are often made up, and those are not for the real registry to be asked about.
  const needsOthers = (code) =>
    ts
      .preProcessFile(code, true, true)
      .importedFiles.some(({ fileName }) => !isBuiltin(fileName) && fileName.split('/')[0] !== name);
  return whole.filter((code) => importsIt(code) && !needsOthers(code)).slice(0, EXAMPLES_EACH);
}

const { page, close } = await openApp();
const counts = {
  packages: 0,
  examples: 0,
  verified: 0,
  unverified: 0,
  refutedAndFailsOnNode: 0,
  refutedButRuns: 0,
};
for (const name of process.argv[2] ? process.argv.slice(2) : PACKAGES) {
  const workspace = await workspaceIn(page);
  const [{ version }] = (await workspace.value('install', { packages: [name] })).installed;
  const examples = examplesIn(await readmeOf(workspace, name), name);
  if (examples.length) counts.packages++;
  for (const code of examples) {
    counts.examples++;
    const { verdict, findings, run } = await workspace.value('verify', {
      code,
      timeoutMs: 3000,
      driftWaitMs: 0,
    });
    const errors = findings.filter(({ severity }) => severity === 'error');
    // Code that reached for the network or a child process is not run on this machine.
    const entry = /\brequire\(/.test(code) && !/^import /m.test(code) ? 'main.cts' : 'main.ts';
    const failsOnNode = () =>
      !run.unsupported.length &&
      !run.timedOut &&
      runOnNode({ [entry]: code }, entry, [`${name}@${version}`]).exitCode !== 0;
    const outcome =
      verdict !== 'refuted' ? verdict : failsOnNode() ? 'refutedAndFailsOnNode' : 'refutedButRuns';
    counts[outcome]++;
    // Most that fail on Node are fragments, whose undeclared names would hide a wrong finding beside them.
    const telling = errors.filter(
      ({ kind }) => outcome === 'refutedButRuns' || !['unknown-name', 'syntax-error'].includes(kind),
    );
    for (const { kind, message, line } of telling)
      console.log(
        `${outcome} ${name}@${version} ${kind}: ${message}\n    ${code.split('\n')[line - 1]?.trim()}`,
      );
  }
  await workspace.dispose();
}
console.log(counts);
await close();
