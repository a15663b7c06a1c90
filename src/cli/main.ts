#!/usr/bin/env node
import { parseArgs } from 'node:util';
import { z } from 'zod';
import { version } from '../../package.json';
import { messageOf } from '../core/failure.ts';
import { Problem } from './problem.ts';
import { serveApp } from './serve.ts';

const DEFAULT_PORT = 4173;

const USAGE = `Usage:
  touchstone serve [--port N]                        Serve the app on loopback
  touchstone verify [--check-only] [--json] FILE...  Verify code, and the code blocks of Markdown
  touchstone doctor [--json]                         Recheck contracts.json against its fixtures
  touchstone mcp [--open]                            Serve the tools over MCP on stdio

Options of verify:
  --target auto|node|bundler|browser  What the code is for
  --fragment, --no-fragment           Whether it may use names and files that it does not show

Exit codes: 0 verified, 1 refuted, 2 wrong usage or set-up, 3 unverified.`;

const flag = { type: 'boolean' } as const;

async function serve(given = process.env.PORT || String(DEFAULT_PORT)) {
  const port = z.coerce.number().int().min(0).max(65535).safeParse(given).data;
  if (port === undefined) throw new Problem(`The port must be a number up to 65535, not "${given}".`);
  console.log(`Touchstone is at ${(await serveApp(port)).url}`);
}

async function main([command, ...args]: string[]) {
  if (command === '--version') return console.log(version);
  if ([command, ...args].some((arg) => arg === '--help' || arg === '-h')) return console.log(USAGE);
  if (command === 'serve')
    return serve(parseArgs({ args, options: { port: { type: 'string' } } }).values.port);
  if (command === 'mcp')
    return (await import('./mcp.ts')).mcp(parseArgs({ args, options: { open: flag } }).values);
  if (command === 'doctor')
    return (await import('./doctor.ts')).doctor(parseArgs({ args, options: { json: flag } }).values);
  if (command !== 'verify')
    throw new Problem(command ? `There is no command "${command}".\n${USAGE}` : USAGE);
  const { positionals, values } = parseArgs({
    args,
    options: {
      json: flag,
      'check-only': flag,
      target: { type: 'string' },
      fragment: flag,
      'no-fragment': flag,
    },
    allowPositionals: true,
  });
  return (await import('./verify.ts')).verify(positionals, values);
}

main(process.argv.slice(2)).then(
  (code) => (process.exitCode = code ?? 0),
  (error: NodeJS.ErrnoException) => {
    console.error(messageOf(error) + (error.code?.startsWith('ERR_PARSE_ARGS') ? `\n${USAGE}` : ''));
    process.exitCode = 2;
  },
);
