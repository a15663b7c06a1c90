// Gives a model each task with the tools and without. Real Node and tsc are the judges, not Touchstone.
// npm run eval -- --url ADDRESS --model NAME [--provider P] [--style S] [--context N] [--turns N] [--only PART]
// The key, if one is needed, is $MODEL_API_KEY.
import { mkdirSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { parseArgs } from 'node:util';
import { streamText } from 'ai';
import { connectModel } from '../../src/agent/models/connect.ts';
import { addressOf, modelSettings } from '../../src/agent/models/settings.ts';
import { readPastedCode } from '../../src/pasted/code.ts';
import { workspaceIn } from '../support/page.js';
import { realProject } from '../support/real-node.js';
import { openApp } from './open-app.js';
import { TASKS } from './tasks.js';

const TSC = createRequire(import.meta.url).resolve('typescript/bin/tsc');
/** No such module, export, member or option, or a call of what cannot be called. */
const INVENTED_BY_TSC = /error TS(1192|2305|2307|2339|2349|2351|2353|2551|2554|2561|2613|2614|2724):/;
const INVENTED_BY_NODE =
  /is not a (function|constructor)|export named|Named export|MODULE_NOT_FOUND|PATH_NOT_EXPORTED/;
const SYSTEM = 'Answer briefly, with one complete TypeScript program in one ```ts block.';

const flags = ['url', 'model', 'provider', 'style', 'context', 'turns', 'only'];
const { values } = parseArgs({
  options: Object.fromEntries(flags.map((flag) => [flag, { type: 'string' }])),
});
const model = modelSettings.parse({
  provider: values.provider,
  baseURL: values.url,
  name: values.model,
  apiKey: process.env.MODEL_API_KEY,
  contextTokens: values.context && Number(values.context),
});

/** What the model makes up is not for the real registry to be asked about. */
async function keepRegistryTo(context, workspace) {
  const { content } = await workspace.value('read_file', { path: 'package-lock.json', maxChars: 1_000_000 });
  const names = Object.keys(JSON.parse(content).packages).map((path) => path.split('node_modules/').at(-1));
  const isOther = ({ pathname }) =>
    pathname.startsWith('/registry/') &&
    !names.some((name) => name && `${decodeURIComponent(pathname)}/`.startsWith(`/registry/${name}/`));
  await context.route(isOther, (route) => route.fulfill({ status: 404 }));
  return () => context.unroute(isOther);
}

async function judge(project, workspace, answer = '', expected) {
  const pasted = readPastedCode(answer);
  const code = pasted.isMarkdown ? pasted.code : '';
  if (!code.trim()) return { right: false, invented: false };
  const entry = /\brequire\(/.test(code) && !/^import /m.test(code) ? 'main.cts' : 'main.ts';
  project.write({ [entry]: code });
  const types = project.node(
    TSC,
    '--noEmit',
    '--module',
    'nodenext',
    '--skipLibCheck',
    '--types',
    'node',
    entry,
  ).stdout;
  // A model wrote this, so it runs on this machine only if it asked for nothing in the sandbox, and with no right to write.
  const trial = await workspace.call('run', { code });
  const isSafe = trial.ok && !trial.value.unsupported.length;
  const run = isSafe
    ? project.node('--permission', `--allow-fs-read=${project.cwd}`, entry)
    : { stdout: '', stderr: '' };
  const right = run.exitCode === 0 && run.stdout.trim() === expected;
  return {
    right,
    invented: !right && (INVENTED_BY_TSC.test(types) || INVENTED_BY_NODE.test(run.stderr)),
    stdout: run.stdout,
  };
}

const { page, close } = await openApp([new URL(addressOf(model)).origin]);
const plainModel = await connectModel(model, { fetch }, {});
const results = [];
for (const { spec, text, solution } of TASKS.filter((task) => task.spec.includes(values.only ?? ''))) {
  const project = realProject([spec, '@types/node@24']);
  project.write({ 'solution.ts': solution });
  const expected = project.node('solution.ts').stdout.trim();
  if (!expected) throw new Error(`The solution for ${spec} printed nothing.`);
  const workspace = await workspaceIn(page);
  await workspace.value('install', { packages: [spec] });
  const release = await keepRegistryTo(page.context(), workspace);

  const alone = await streamText({
    model: plainModel,
    system: SYSTEM,
    prompt: text,
    maxOutputTokens: 1024,
  }).text;
  const without = { answer: alone, ...(await judge(project, workspace, alone, expected)) };
  const asked = await workspace.ask(text, {
    model,
    style: values.style,
    maxTurns: Number(values.turns ?? 12),
  });
  const withTools = { ...asked, ...(await judge(project, workspace, asked.answer, expected)) };
  results.push({ spec, expected, without, withTools });
  const outcome = ({ right, invented }) => (right ? 'right' : invented ? 'invented' : 'wrong');
  console.log(
    `${spec}: without ${outcome(without)}; with ${outcome(withTools)}, ${asked.verdict ?? asked.stopReason} in ${asked.turns}`,
  );
  mkdirSync('.cache', { recursive: true });
  writeFileSync('.cache/eval.json', JSON.stringify(results, null, 2));
  await release();
  await workspace.dispose();
  project.remove();
}
await close();

const count = (arm, holds) => `${results.filter((result) => holds(result[arm])).length}/${results.length}`;
const summary = (arm) => ({
  right: count(arm, ({ right }) => right),
  invented: count(arm, ({ invented }) => invented),
  'invented, unflagged': count(
    arm,
    ({ invented, verdict = 'verified' }) => invented && verdict === 'verified',
  ),
});
console.log(`${model.name}; every answer and trace is in .cache/eval.json`);
console.table({ 'without tools': summary('without'), 'with tools': summary('withTools') });
