import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { Readable } from 'node:stream';
import { parse as parseToml } from 'smol-toml';
import which from 'which';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { readHookEvent } from '../../src/cli/hook/events.ts';
import { init } from '../../src/cli/init/init.ts';
import { Problem } from '../../src/cli/problem.ts';

const SYSTEM_PATH = [dirname(process.execPath), dirname(which.sync('sh'))].join(delimiter);

describe('init', () => {
  const original = { cwd: process.cwd(), script: process.argv[1], isTTY: process.stdout.isTTY };
  let scratch, root, output;

  function put(file, text, options) {
    fs.mkdirSync(dirname(join(root, file)), { recursive: true });
    fs.writeFileSync(join(root, file), text, options);
  }
  const read = (file) => fs.readFileSync(join(root, file), 'utf8');
  const json = (file) => JSON.parse(read(file));
  const files = () =>
    fs
      .readdirSync(root, { recursive: true })
      .filter((file) => file !== 'package.json' && fs.statSync(join(root, file)).isFile())
      .sort();
  const putProgram = (file) => put(file, '#!/bin/sh\necho "$@ in $(pwd)"\n', { mode: 0o755 });
  const setUp = (...agent) => init({ agent, yes: true });
  const run = ({ command, args }, cwd, env) =>
    execFileSync(command, args, { cwd, env: { PATH: SYSTEM_PATH, ...env }, encoding: 'utf8' }).trim();
  const shell = ({ command }) => ({ command: 'sh', args: ['-c', command] });
  const claudeHook = () => json('.claude/settings.json').hooks.PostToolUse[0].hooks[0];

  function typeOnTerminal(...lines) {
    vi.spyOn(process, 'stdin', 'get').mockReturnValue(Object.assign(Readable.from(lines), { isTTY: true }));
    vi.spyOn(process.stdout, 'write').mockReturnValue(true);
    process.stdout.isTTY = true;
  }

  beforeEach(() => {
    scratch = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'touchstone-init-')));
    root = join(scratch, "Ann's $project");
    put('package.json', '{}');
    putProgram('../bin/touchstone');
    vi.stubEnv('HOME', scratch);
    vi.stubEnv('PATH', join(scratch, 'bin'));
    process.chdir(root);
    process.stdout.isTTY = false;
    output = '';
    for (const method of ['log', 'error'])
      vi.spyOn(console, method).mockImplementation((line = '') => (output += `${line}\n`));
  });

  afterEach(() => {
    vi.restoreAllMocks();
    vi.unstubAllEnvs();
    process.chdir(original.cwd);
    process.argv[1] = original.script;
    process.stdout.isTTY = original.isTTY;
    fs.rmSync(scratch, { recursive: true });
  });

  test("writes each agent's format, and nothing the second time", async () => {
    expect(await setUp('all')).toBe(0);
    const hook = { type: 'command', command: 'touchstone hook', timeout: 60 };
    const touchstone = { command: 'touchstone', args: ['mcp'] };
    const inEditor = { ...touchstone, type: 'stdio', args: ['mcp', '--project', '${workspaceFolder}'] };
    const parsed = files().map((file) => [file, file.endsWith('.toml') ? parseToml(read(file)) : json(file)]);
    expect(Object.fromEntries(parsed)).toEqual({
      '.claude/settings.json': {
        hooks: { PostToolUse: [{ matcher: 'Edit|MultiEdit|Write', hooks: [hook] }] },
      },
      '.mcp.json': { mcpServers: { touchstone } },
      '.codex/hooks.json': { hooks: { PostToolUse: [{ matcher: 'apply_patch', hooks: [hook] }] } },
      '.codex/config.toml': { mcp_servers: { touchstone } },
      '.cursor/hooks.json': { version: 1, hooks: { postToolUse: [{ matcher: 'Write', ...hook }] } },
      '.cursor/mcp.json': { mcpServers: { touchstone: inEditor } },
      '.gemini/settings.json': {
        hooks: {
          AfterTool: [
            { matcher: '^(write_file|replace)$', hooks: [{ ...hook, name: 'touchstone', timeout: 60_000 }] },
          ],
        },
        mcpServers: { touchstone },
      },
      '.github/hooks/touchstone.json': {
        version: 1,
        hooks: { PostToolUse: [{ matcher: 'Edit|Write', ...hook }] },
      },
      '.vscode/mcp.json': { servers: { touchstone: inEditor } },
    });

    const before = files().map(read);
    putProgram('node_modules/.bin/touchstone');
    expect(await setUp('all')).toBe(0);
    fs.rmSync(join(root, 'node_modules'), { recursive: true });
    expect(files().map(read)).toEqual(before);
    expect(output).toContain('Everything is set up already.');
  });

  test('takes Claude Code when the project shows no agent', async () => {
    await setUp();
    expect(files()).toEqual(['.claude/settings.json', '.mcp.json']);
    expect(output).toContain('--agent with claude, codex, cursor, gemini, vscode or all');
  });

  test("takes the project's agents, also from a subfolder", async () => {
    put('GEMINI.md', '');
    put('src/a.ts', '');
    process.chdir('src');
    await setUp();
    expect(files()).toEqual(['.gemini/settings.json', 'GEMINI.md', 'src/a.ts']);
  });

  test('refuses an unknown agent', () => expect(setUp('cursor,vim')).rejects.toThrow(/no agent "vim"/));

  test.each([{}, { 'dry-run': true, yes: true }])('only shows the diff with %j', async (flags) => {
    expect(await init(flags)).toBe(0);
    expect(files()).toEqual([]);
    expect(output).toContain('+++ .mcp.json\n');
    expect(output).toContain('+      "command": "touchstone",');
    expect(output).toMatch(/Nothing was written.*--yes/);
  });

  test.each([
    [['y\n'], 2],
    [['\n'], 0],
    [[], 0],
  ])('after %j on a terminal, writes %i files', async (lines, count) => {
    typeOnTerminal(...lines);
    await init({});
    expect(files()).toHaveLength(count);
  });

  test('keeps comments, tabs, CRLF, a byte order mark and trailing commas', async () => {
    const head = ['\uFEFF// Ours', '{', '\t"mcpServers": {', '\t\t"db": {"command":"db"}, // The database'];
    const tail = ['\t},', '}'];
    put('.mcp.json', [...head, ...tail].join('\r\n'));
    await setUp('claude');
    const added = ['"touchstone": {', '\t"command": "touchstone",', '\t"args": [', '\t\t"mcp"', '\t]', '},'];
    expect(read('.mcp.json')).toBe([...head, ...added.map((line) => `\t\t${line}`), ...tail].join('\r\n'));
  });

  test.each([
    [
      '{\n    "a": [1,2] // Why\n}\n',
      '{\n    "a": [1,2], // Why\n    "mcpServers": {\n        "touchstone": {',
    ],
    [
      '{"mcpServers":{"db":{}}}',
      '{"mcpServers":{"db":{}, "touchstone": {"command":"touchstone","args":["mcp"]}}}',
    ],
    ['{\n  "mcpServers": { /* None */ }\n}', '{ /* None */\n    "touchstone": {\n'],
    ['{"mcpServers":{"a":1},"mcpServers":{"b":1}}', '{"b":1, "touchstone"'],
    ['// Empty', '// Empty\n{\n  "mcpServers"'],
  ])('adds to %j', async (before, after) => {
    put('.mcp.json', before);
    expect(await setUp('claude')).toBe(0);
    expect(read('.mcp.json')).toContain(after);
  });

  test("adds its hook after the project's own", async () => {
    const theirs = { matcher: 'Write', hooks: [{ type: 'command', command: 'touchstone/hook.sh' }] };
    put('.claude/settings.json', JSON.stringify({ hooks: { PostToolUse: [theirs] } }, null, 2));
    await setUp('claude');
    expect(json('.claude/settings.json').hooks.PostToolUse).toEqual([theirs, expect.anything()]);
  });

  test('adds to the end of a TOML file', async () => {
    const before = '# Ours\r\n[mcp_servers.db]\r\ncommand = "db" # Why';
    put('.codex/config.toml', before);
    await setUp('codex');
    expect(read('.codex/config.toml')).toBe(
      `${before}\r\n\r\n[mcp_servers.touchstone]\r\ncommand = "touchstone"\r\nargs = [ "mcp" ]\r\n`,
    );
  });

  test.each([
    ['.claude/settings.json', '{"hooks":{"PostToolUse":[{"hooks":[{"command":"nice touchstone hook"}]}]}}'],
    [
      '.claude/settings.json',
      '{"hooks":{"PostToolUse":[{"hooks":[{"command":"touchstone","args":["hook"]}]}]}}',
    ],
    ['.mcp.json', '{"mcpServers":{"touchstone":{"command":"wrapper"}}}'],
    ['.mcp.json', '{"mcpServers":{"renamed":{"command":"touchstone","args":["mcp","--open"]}}}'],
    ['.codex/config.toml', '[mcp_servers."touchstone"]\nenabled = false'],
  ])('keeps an edited entry in %s: %s', async (file, text) => {
    put(file, text);
    expect(await setUp('all')).toBe(0);
    expect(read(file)).toBe(text);
  });

  test.each([
    ['.mcp.json', '{\n"a": }', 'not valid JSON at line 2'],
    ['.mcp.json', '[]', 'its top level is not an object'],
    ['.mcp.json', '{"mcpServers":null}', '"mcpServers" is not an object'],
    ['.mcp.json', Buffer.from('{"a":"é"}', 'latin1'), 'not UTF-8'],
    ['.gemini/settings.json', '{"hooks":{"AfterTool":{}}}', '"AfterTool" is not a list'],
    ['.codex/config.toml', 'a = = 1', 'not valid TOML at line 1'],
    ['.codex/config.toml', 'mcp_servers = {}', 'inline table'],
  ])('leaves %s alone if it is %j, and sets up the rest', async (file, text, reason) => {
    put(file, text);
    expect(await setUp('all')).toBe(2);
    expect(fs.readFileSync(file)).toEqual(Buffer.from(text));
    expect(output).toMatch(new RegExp(`Left ${file} alone: .*${reason}`));
    expect(files()).toHaveLength(9);
  });

  test('writes through a link, and loses nothing if two agents share the file', async () => {
    put('.gemini/settings.json', '{}');
    fs.symlinkSync('.gemini/settings.json', '.mcp.json');
    await setUp('claude', 'gemini');
    expect(fs.lstatSync('.mcp.json').isSymbolicLink()).toBe(true);
    expect(Object.keys(json('.mcp.json'))).toEqual(['mcpServers', 'hooks']);
  });

  test("never writes the home folder's settings", async () => {
    put('../package.json', '{}');
    fs.mkdirSync('../.claude');
    fs.symlinkSync('../.claude', '.claude');
    expect(await setUp('claude')).toBe(2);
    process.chdir('../bin');
    expect(await setUp('claude')).toBe(0);
    process.chdir(scratch);
    await expect(setUp('claude')).rejects.toThrow(Problem);
    expect(fs.readdirSync('.claude')).toEqual([]);
  });

  test.each(['.', '..'])('starts the copy in %s/node_modules from a subfolder', async (folder) => {
    putProgram(`${folder}/node_modules/.bin/touchstone`);
    put('src/deep/a.ts', '');
    await setUp('all');
    const deep = join(root, 'src/deep');
    expect(run(shell(claudeHook()), deep, { CLAUDE_PROJECT_DIR: root })).toBe(`hook in ${deep}`);
    expect(run(shell(json('.codex/hooks.json').hooks.PostToolUse[0].hooks[0]), deep)).toBe(`hook in ${deep}`);
    expect(run(shell(json('.cursor/hooks.json').hooks.postToolUse[0]), root)).toBe(`hook in ${root}`);
    expect(run(json('.mcp.json').mcpServers.touchstone, deep)).toBe(`mcp in ${deep}`);
    expect(files().map(read).join()).not.toContain(scratch);
  });

  test("falls back to the running script, and does not count a package manager's PATH", async () => {
    putProgram('../cache/node_modules/.bin/touchstone');
    vi.stubEnv('PATH', join(scratch, 'cache/node_modules/.bin'));
    put('tool.js', 'console.log(process.argv[2])');
    process.argv[1] = join(root, 'tool.js');
    await setUp();
    await setUp();
    expect(json('.claude/settings.json').hooks.PostToolUse).toHaveLength(1);
    expect(run(shell(claudeHook()), scratch)).toBe('hook');
    expect(run(json('.mcp.json').mcpServers.touchstone, scratch)).toBe('mcp');
    expect(output).toContain('a path of this machine');
  });
});

describe('readHookEvent', () => {
  const event = (fields) => readHookEvent(JSON.stringify(fields));
  const patch = [
    '*** Begin Patch',
    '*** Add File: new file.ts',
    '+*** Add File: quoted.ts',
    '*** Delete File: gone.ts',
    '*** Update File: old.ts',
    '*** Move to: moved.ts',
    '*** Update File: /p/kept.ts',
    '*** End Patch',
  ].join('\r\n');
  const patched = ['new file.ts', 'moved.ts', '/p/kept.ts'];

  test.each([
    [undefined, { file_path: 'a.ts' }, ['a.ts']],
    ['Write', { file_path: 'a.md', content: patch }, ['a.md']],
    ['replace', { file_path: 'a.ts' }, ['a.ts']],
    ['Edit', { path: 'a.ts' }, ['a.ts']],
    ['create_file', { filePath: 'a.ts' }, ['a.ts']],
    ['editFiles', { files: ['a.ts', 'b.ts'] }, ['a.ts', 'b.ts']],
    [
      'multi_replace_string_in_file',
      { replacements: [{ filePath: 'a.ts' }, { filePath: 'a.ts' }] },
      ['a.ts'],
    ],
    ['apply_patch', { command: patch }, patched],
    ['apply_patch', { input: patch }, patched],
    ['Edit', patch, patched],
    ['Read', { file_path: 'a.ts' }, []],
    ['read_file', { filePath: 'a.ts' }, []],
    ['Delete', { file_path: 'a.ts' }, []],
    ['Bash', { command: 'ls' }, []],
    ['Write', { file_path: 3 }, []],
    ['Write', null, []],
  ])('finds the files of %s (case %#)', (tool_name, tool_input, files) => {
    expect(event({ cwd: '/p', tool_name, tool_input })).toMatchObject({ cwd: '/p', files });
  });

  test("takes Cursor's workspace when it gives no folder", () => {
    expect(event({ cwd: '', workspace_roots: ['/p'] }).cwd).toBe('/p');
  });

  test.each([
    [{ hook_event_name: 'PostToolUse' }, { code: 2, stderr: 'Wrong' }],
    [
      { hook_event_name: 'AfterTool' },
      { code: 0, stdout: '{"hookSpecificOutput":{"hookEventName":"AfterTool","additionalContext":"Wrong"}}' },
    ],
    [{ cursor_version: '3.0.0' }, { code: 0, stdout: '{"additional_context":"Wrong"}' }],
    [{ tool_result: { result_type: 'success' } }, { code: 0, stdout: '{"additionalContext":"Wrong"}' }],
  ])('answers %j where its model reads', (fields, answer) => {
    expect(event(fields).answer('Wrong')).toEqual(answer);
    expect(event(fields).answer(undefined)).toEqual({ code: 0 });
  });

  test('takes any JSON, with or without a byte order mark, and nothing else', () => {
    expect(readHookEvent('\uFEFF{"cwd":"/p"}').cwd).toBe('/p');
    expect(readHookEvent('null').files).toEqual([]);
    for (const text of ['', '{']) expect(() => readHookEvent(text)).toThrow(Problem);
  });
});
