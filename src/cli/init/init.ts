import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import { existsSync } from 'node:fs';
import { join, relative } from 'node:path';
import { createInterface } from 'node:readline';
import { messageOf } from '../../core/failure.ts';
import { Problem } from '../problem.ts';
import { AGENTS, CLAUDE_CODE } from './agents.ts';
import { launcherFor } from './launcher.ts';
import { plan, type Change } from './plan.ts';
import { projectRoot, writeConfig } from './project-files.ts';

interface Flags {
  agent?: string[];
  yes?: boolean;
  'dry-run'?: boolean;
}

const CHOICES = `${AGENTS.map(({ id }) => id).join(', ')} or all`;

function agentsNamed(names: string[]) {
  const ids = names.flatMap((name) => name.split(','));
  const unknown = ids.find((id) => id !== 'all' && !AGENTS.some((agent) => agent.id === id));
  if (unknown !== undefined) throw new Problem(`There is no agent "${unknown}". --agent takes ${CHOICES}.`);
  return AGENTS.filter(({ id }) => ids.includes(id) || ids.includes('all'));
}

function agentsUsedIn(root: string) {
  const used = AGENTS.filter(({ signs }) => signs.some((sign) => existsSync(join(root, sign))));
  return used.length ? used : [CLAUDE_CODE];
}

function diffOf(root: string, { path, before, after }: Change) {
  const name = relative(root, path);
  const oldName = before === undefined ? '/dev/null' : name;
  return createTwoFilesPatch(oldName, name, before ?? '', after, undefined, undefined, {
    context: 3,
    headerOptions: FILE_HEADERS_ONLY,
  });
}

async function confirm(question: string) {
  process.stdout.write(`${question} [y/N] `);
  const lines = createInterface({ input: process.stdin });
  const { value = '' } = await lines[Symbol.asyncIterator]().next();
  lines.close();
  return /^y(es)?$/i.test(value.trim());
}

async function mayWrite(flags: Flags) {
  if (flags['dry-run']) return false;
  return flags.yes || (process.stdin.isTTY && process.stdout.isTTY && confirm('Write these changes?'));
}

function write({ file, path, after }: Change) {
  try {
    writeConfig(path, after);
    console.log(`Wrote ${file}.`);
    return true;
  } catch (error) {
    console.error(`Cannot write ${file}: ${messageOf(error)}.`);
    return false;
  }
}

/** Sets up the hook and the MCP server in the current project. Gives 2 if a file could not be set up. */
export async function init(flags: Flags): Promise<number> {
  const root = projectRoot(process.cwd());
  const agents = flags.agent?.length ? agentsNamed(flags.agent) : agentsUsedIn(root);
  const launcher = launcherFor(root);
  const additions = agents.flatMap((agent) => agent.additions(launcher));
  const { changes, faults } = plan(root, additions);
  const code = faults.length ? 2 : 0;

  console.log(`Setting up ${agents.map(({ name }) => name).join(', ')} in ${root}.`);
  if (!flags.agent?.length) console.log(`To choose others, give --agent with ${CHOICES}.`);
  console.log();
  for (const change of changes) console.log(diffOf(root, change));
  for (const { file, reason } of faults)
    console.error(`Left ${file} alone: ${reason}. Change that, and run init again.`);
  if (!changes.length) {
    console.log(faults.length ? 'Nothing was written.' : 'Everything is set up already.');
    return code;
  }

  if (launcher.note) console.log(launcher.note);
  if (!(await mayWrite(flags))) {
    const how = flags['dry-run'] ? 'with --yes and without --dry-run' : 'with --yes';
    console.log(`Nothing was written. To write this, run it again ${how}.`);
    return code;
  }
  if (changes.map(write).includes(false)) return 2;
  for (const { name, nextStep } of agents) console.log(`${name}: ${nextStep}`);
  return code;
}
