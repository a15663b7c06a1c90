#!/usr/bin/env node
// Each command is loaded only when it is asked for, because the hook must start in a few milliseconds.
import { parseArgs, type ParseArgsConfig } from 'node:util';
import { version } from '../../package.json';
import { messageOf } from '../core/failure.ts';
import { Problem } from './problem.ts';

const USAGE = `Usage:
  touchstone check [PATH...]                         Check a project's use of APIs against what it has installed
  touchstone upgrade NAME@VERSION [PATH...]          List the uses that another version would break (Python: NAME==VERSION)
  touchstone verify [--check-only] [--json] FILE...  Check and run code, and the code blocks of Markdown
  touchstone doctor [--json]                         Recheck contracts.json against its fixtures
  touchstone init [--agent NAME] [--yes] [--dry-run] Set up the hook and the MCP server for coding agents
  touchstone hook                                    Check the file that an agent has edited; its event is on stdin
  touchstone mcp [--project DIR] [--open]            Serve the tools over MCP on stdio
  touchstone serve [--port N]                        Serve the app on loopback

Options of check and upgrade:
  --json, --format sarif|github       Print for a program, for code scanning, or as annotations
  --warnings                          Also print what changes no verdict, such as deprecations

Options of check:
  --diff REF                          Only what differs from REF in Git, with the packages that it adds
  --docs                              The code blocks of Markdown and MDX, against the local package
  --fix                               Make the edits that are certain
  --update-baseline                   Accept today's errors, so that only new ones are told
  --baseline FILE, --no-baseline      Use another file than touchstone-baseline.json, or none
  --no-drift                          Do not look for missing names in other versions
  --offline                           Ask no registry anything

Options of verify:
  --target auto|node|bundler|browser  What the code is for
  --fragment, --no-fragment           Whether it may use names and files that it does not show
  --env NAME=VALUE, --env NAME        An environment variable for the run; with no value, the one set here
  --dotenv FILE                       The variables of a .env file
  --routes FILE                       Replies to HTTP requests: a JSON list of routes, a HAR or a fixture

Exit codes: 0 nothing is refuted, 1 refuted, 2 wrong usage or set-up. verify and doctor give 3 for unverified.`;

const flag = { type: 'boolean' } as const;
const text = { type: 'string' } as const;
const texts = { ...text, multiple: true } as const;
const FORMAT = { json: flag, format: text, warnings: flag };

const flagsIn = <Options extends ParseArgsConfig['options']>(args: string[], options: Options) =>
  parseArgs({ args, options }).values;

function withPaths<Options extends ParseArgsConfig['options']>(args: string[], options: Options) {
  const { positionals, values } = parseArgs({ args, options, allowPositionals: true });
  return [positionals, values] as const;
}

const COMMANDS: Record<string, (args: string[]) => Promise<number | void>> = {
  async check(args) {
    const own = {
      diff: text,
      docs: flag,
      fix: flag,
      offline: flag,
      'no-drift': flag,
      baseline: text,
      'no-baseline': flag,
      'update-baseline': flag,
    };
    const given = withPaths(args, { ...FORMAT, ...own });
    return (await import('./check/check.ts')).check(...given);
  },
  upgrade: async (args) => (await import('./upgrade.ts')).upgrade(...withPaths(args, FORMAT)),
  async verify(args) {
    const given = withPaths(args, {
      json: flag,
      'check-only': flag,
      target: text,
      fragment: flag,
      'no-fragment': flag,
      env: texts,
      dotenv: texts,
      routes: texts,
    });
    return (await import('./verify.ts')).verify(...given);
  },
  doctor: async (args) => (await import('./doctor.ts')).doctor(flagsIn(args, { json: flag })),
  init: async (args) =>
    (await import('./init/init.ts')).init(flagsIn(args, { agent: texts, yes: flag, 'dry-run': flag })),
  hook: async (args) =>
    flagsIn(args, { resident: flag }).resident
      ? (await import('./hook/resident.ts')).resident()
      : (await import('./hook/hook.ts')).hook(),
  mcp: async (args) => (await import('./mcp.ts')).mcp(flagsIn(args, { open: flag, project: text })),
  serve: async (args) => (await import('./serve-app.ts')).serveCommand(flagsIn(args, { port: text }).port),
};

async function main([command = '', ...args]: string[]) {
  if (command === '--version') return console.log(version);
  if ([command, ...args].some((arg) => arg === '--help' || arg === '-h')) return console.log(USAGE);
  if (!Object.hasOwn(COMMANDS, command))
    throw new Problem(command ? `There is no command "${command}".\n${USAGE}` : USAGE);
  // The hook itself loads no compiler, and has no time to spare.
  if (command !== 'hook' || args.length) (await import('./compile-cache.ts')).keepCompiledCode();
  return COMMANDS[command]!(args);
}

// A reader such as `head` may stop before we do.
process.stdout.on(
  'error',
  (error: NodeJS.ErrnoException) => error.code === 'EPIPE' || console.error(error.message),
);

main(process.argv.slice(2)).then(
  (code) => (process.exitCode = code ?? 0),
  (error: NodeJS.ErrnoException) => {
    console.error(messageOf(error) + (error.code?.startsWith('ERR_PARSE_ARGS') ? `\n${USAGE}` : ''));
    process.exitCode = 2;
  },
);
