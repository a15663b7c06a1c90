// Gives a model each task alone, with plain errors, and through the agent. Real Node and tsc are the judges, not Touchstone.
// npm run eval -- --url ADDRESS --model NAME [--provider P] [--style S] [--context N] [--output N] [--turns N]
//   [--half tuned|unread] [--arms plain|agent] [--only PATTERN]
// The key, if one is needed, is $MODEL_API_KEY.
import { mkdirSync, writeFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { streamText } from 'ai';
import { figuresOf } from '../../src/agent/figures.ts';
import { connectModel } from '../../src/agent/models/connect.ts';
import { firstFit } from '../../src/agent/models/fit.ts';
import { addressOf, modelSettings } from '../../src/agent/models/settings.ts';
import { workspaceIn } from '../support/page.js';
import { realProject } from '../support/real-node.js';
import { judge } from './eval-judge.js';
import { openApp } from './open-app.js';
import { TUNED } from './tasks.js';
import { UNREAD } from './unread-tasks.js';

const SYSTEM = 'Answer briefly, with one complete TypeScript program in one ```ts block.';

const flags = ['url', 'model', 'provider', 'style', 'context', 'output', 'turns', 'half', 'arms', 'only'];
const { values } = parseArgs({
  options: Object.fromEntries(flags.map((flag) => [flag, { type: 'string' }])),
});
const model = modelSettings.parse({
  provider: values.provider,
  baseURL: values.url,
  name: values.model,
  apiKey: process.env.MODEL_API_KEY,
  contextTokens: values.context && Number(values.context),
  maxOutputTokens: values.output && Number(values.output),
});
const maxTurns = Number(values.turns ?? 12);
const fit = firstFit(model);
const plainModel = (await connectModel(model, { fetch }, {}))(fit);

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

/** The model's first answer, and its last after each failure of tsc or Node has been sent back as they print it. */
async function withoutTouchstone(text, truth) {
  const messages = [{ role: 'user', content: text }];
  const outcomes = [];
  for (let tokens = 0; outcomes.length < maxTurns;) {
    const reply = streamText({
      model: plainModel,
      system: SYSTEM,
      messages,
      maxOutputTokens: fit.outputTokens,
    });
    const answer = await reply.text;
    tokens += (await reply.usage).totalTokens;
    // An answer that comes again gets the same verdict.
    const judged = outcomes.find((earlier) => earlier.answer === answer) ?? (await judge(truth, answer));
    outcomes.push({ ...judged, answer, tokens });
    if (!judged.errors) break;
    messages.push(
      { role: 'assistant', content: answer },
      {
        role: 'user',
        content: `That code fails:\n${judged.errors}\nChange it, and answer with only the whole corrected program.`,
      },
    );
  }
  const last = outcomes.at(-1);
  return { alone: outcomes[0], 'with plain errors': { ...last, flagged: Boolean(last.errors) } };
}

/** In an empty workspace, since installing what the task names is the agent's work. */
async function throughAgent(page, text, truth) {
  const workspace = await workspaceIn(page);
  const asked = await workspace.ask(text, { model, style: values.style, maxTurns });
  await workspace.dispose();
  const { inputTokens, outputTokens } = figuresOf(asked.events);
  const outcome = { ...asked, ...(await judge(truth, asked.answer)), tokens: inputTokens + outputTokens };
  return { 'through the agent': { ...outcome, flagged: asked.verdict !== 'verified' } };
}

const tasks = Object.entries({ tuned: TUNED, unread: UNREAD })
  .filter(([half]) => half === (values.half ?? half))
  .flatMap(([half, all]) => all.map(([spec, goal, solution]) => ({ half, spec, goal, solution })))
  .filter(({ spec }) => new RegExp(values.only ?? '').test(spec));
const { page, close } = await openApp([new URL(addressOf(model)).origin]);
const results = [];
for (const { half, spec, goal, solution } of tasks) {
  const text = `Write a TypeScript program that uses the npm package ${spec} to print ${goal}. Print only that value.`;
  const workspace = await workspaceIn(page);
  const [{ types }] = (await workspace.value('install', { packages: [spec] })).installed;
  const project = realProject([spec, '@types/node@24', ...(types.startsWith('@types/') ? [types] : [])]);
  project.write({ 'solution.ts': solution });
  const expected = project.node('solution.ts').stdout.trim();
  if (!expected) throw new Error(`The solution for ${spec} printed nothing.`);
  const release = await keepRegistryTo(page.context(), workspace);
  const truth = { project, workspace, expected };

  const arms = {
    ...(values.arms !== 'agent' && (await withoutTouchstone(text, truth))),
    ...(values.arms !== 'plain' && (await throughAgent(page, text, truth))),
  };
  results.push(...Object.entries(arms).map(([arm, outcome]) => ({ half, spec, expected, arm, ...outcome })));
  const word = ({ right, invented }) => (right ? 'right' : invented ? 'invented' : 'wrong');
  console.log(
    `${spec}: ${Object.entries(arms)
      .map(([arm, outcome]) => `${arm} ${word(outcome)}`)
      .join('; ')}`,
  );
  mkdirSync('.cache', { recursive: true });
  writeFileSync('.cache/eval.json', JSON.stringify(results, null, 2));
  await release();
  await workspace.dispose();
  project.remove();
}
await close();

const summaryOf = (outcomes) => ({
  tasks: outcomes.length,
  right: outcomes.filter(({ right }) => right).length,
  invented: outcomes.filter(({ invented }) => invented).length,
  'invented, unflagged': outcomes.filter(({ invented, flagged }) => invented && !flagged).length,
  'tokens a task': Math.round(outcomes.reduce((sum, { tokens }) => sum + tokens, 0) / outcomes.length),
});
const rows = Map.groupBy(results, ({ half, arm }) => `${half}, ${arm}`);
console.log(`${model.name}; every answer and trace is in .cache/eval.json`);
console.table(Object.fromEntries([...rows].map(([row, outcomes]) => [row, summaryOf(outcomes)])));
