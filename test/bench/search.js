// Scores searches in plain words in Chromium, without the model and with it: `npm run bench:search [-- FILE.jsonl...]`.
// The queries beside this file are model-written and model-labelled. Tune on one file, and only report the other.
import { readFileSync } from 'node:fs';
import { modelFilesOnNode } from '../../src/cli/search-model.ts';
import { serve } from '../../src/cli/serve.ts';
import { groupBy } from '../../src/core/group-by.ts';
import { lastPart } from '../../src/core/text.ts';
import { registriesFor } from '../../src/disk/registries.ts';
import { confine, workspaceIn } from '../support/page.js';
import { launch } from './open-app.js';

const asked = process.argv.slice(2);
const files = asked.length ? asked : ['test/bench/search-tuning.jsonl', 'test/bench/search-held-out.jsonl'];
const median = (values) => Math.round(values.toSorted((a, b) => a - b)[values.length >> 1]);

async function measure(page, file, searchedBy) {
  const cases = readFileSync(file, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  const times = { first: [], second: [], repeated: [] };
  let found = 0;
  for (const [module, group] of groupBy(cases, (each) => each.module)) {
    const workspace = await workspaceIn(page);
    await workspace.value('install', {
      packages: Object.entries(group[0].packages).map((pair) => pair.join('@')),
    });
    async function search({ query }, timesOfItsKind = []) {
      const start = performance.now();
      const listing = await workspace.value('list_symbols', { module, query, limit: 5 });
      timesOfItsKind.push(performance.now() - start);
      if (listing.searchedBy !== searchedBy)
        throw new Error(`Searched by ${listing.searchedBy}. ${listing.note}`);
      return listing.symbols.map(({ name }) => lastPart(name));
    }
    for (const [at, item] of group.entries()) {
      const names = await search(item, [times.first, times.second][at]);
      if (item.answers.some((answer) => names.includes(answer))) found++;
      else console.log(`  ${module}, "${item.query}": no ${item.answers[0]} in ${names.join(', ')}`);
    }
    await search(group[0], times.repeated);
    await workspace.dispose();
  }
  const told = Object.entries(times).map(
    ([kind, all]) => `${kind} ${median(all)} (at most ${Math.round(Math.max(...all))})`,
  );
  console.log(
    `${file}, by ${searchedBy}: ${found} of ${cases.length} in the first five. Median ms: ${told.join(', ')}`,
  );
}

const browser = await launch([]);
for (const [searchedBy, modelFiles] of [['words'], ['meaning', modelFilesOnNode()]]) {
  const server = await serve({ folder: 'dist/app', port: 0, upstream: await registriesFor(), modelFiles });
  const context = await browser.newContext({ serviceWorkers: 'block' });
  await confine(context, new Set([server.url]));
  const page = await context.newPage();
  await page.goto(server.url);
  for (const file of files) await measure(page, file, searchedBy);
  await context.close();
  server.close();
}
await browser.close();
