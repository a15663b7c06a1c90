import { execFile, execFileSync } from 'node:child_process';
import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, relative, resolve } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { test as base } from 'vitest';
import { startRegistry } from './registry.js';
import { ALL_RELEASES, unpacked } from './unpacked.js';

const MAIN = resolve('dist/cli/main.js');

/** A project with kettle 2.0.0 installed, whose range would allow 2.3.0. */
export const TEA_SHOP = {
  'package.json': '{\n  "name": "shop",\n  "dependencies": {\n    "kettle": "^2.0.0"\n  }\n}\n',
  'tsconfig.json': JSON.stringify({
    compilerOptions: { module: 'preserve', strict: true },
    include: ['src'],
  }),
  '.gitignore': 'node_modules\ndist\n',
  ...unpacked('kettle@2.0.0'),
};

/** `repo` is a folder in which the built command runs, with a registry and a cache of its own and no browser. */
export const test = base.extend({
  // eslint-disable-next-line no-empty-pattern
  async repo({}, use) {
    const outside = realpathSync(mkdtempSync(join(tmpdir(), 'touchstone-')));
    const [cwd, TMPDIR] = ['repo', 'tmp'].map((name) => join(outside, name));
    for (const folder of [cwd, TMPDIR]) mkdirSync(folder);
    const registry = await startRegistry(ALL_RELEASES);
    const env = {
      PATH: process.env.PATH,
      HOME: outside,
      TMPDIR,
      npm_config_registry: registry.url,
      CHROMIUM: join(outside, 'no-browser'),
      TOUCHSTONE_IDLE_SECONDS: '0',
    };
    const clients = [];
    const place = (path) => (mkdirSync(dirname(join(cwd, path)), { recursive: true }), join(cwd, path));
    const git = (...args) =>
      execFileSync('git', ['-c', 'user.name=T', '-c', 'user.email=t@example.test', ...args], {
        cwd,
        env,
        stdio: 'pipe',
      });

    const run = (args, { input = '', folder = '', ...more } = {}) =>
      new Promise((done) =>
        execFile(
          process.execPath,
          [MAIN, ...args],
          { cwd: join(cwd, folder), env: { ...env, ...more } },
          (error, stdout, stderr) => done({ code: error?.code ?? 0, stdout, stderr }),
        ).stdin.end(input),
      );

    /** What a command's --json says: its errors as `file:line kind symbol`, and the verdict of each file or block. */
    async function judged(args, options) {
      const { code, stdout, stderr } = await run([...args, '--json'], options);
      if (code === 2) throw new Error(stderr);
      const { results, verdict } = JSON.parse(stdout);
      const findings = results.flatMap((result) => result.findings);
      return {
        code,
        stderr,
        verdict,
        findings,
        errors: findings
          .filter(({ severity }) => severity === 'error')
          .map(({ file, line, kind, symbol = '' }) => `${file}:${line} ${kind} ${symbol}`.trim()),
        verdicts: Object.fromEntries(
          results.map(({ file, line, verdict }) => [line ? `${file}:${line}` : file, verdict]),
        ),
      };
    }

    await use({
      cwd,
      outside,
      registry,
      run,
      judged,
      git,
      check: (...args) => judged(['check', ...args]),
      write: (files) => Object.entries(files).forEach(([path, text]) => writeFileSync(place(path), text)),
      read: (path) => readFileSync(join(cwd, path), 'utf8'),
      remove: (path) => rmSync(join(cwd, path), { recursive: true }),
      link: (path, to) => symlinkSync(relative(dirname(join(cwd, path)), resolve(cwd, to)), place(path)),
      commit: () => (git('init', '-q'), git('add', '-A'), git('commit', '-qm', 'Work')),
      /** Every file with its text, to show that nothing was written. */
      snapshot: () =>
        readdirSync(cwd, { recursive: true, withFileTypes: true })
          .filter((entry) => entry.isFile())
          .map(({ parentPath, name }) => [
            join(parentPath, name),
            readFileSync(join(parentPath, name), 'utf8'),
          ]),
      asked: () => registry.requests.map(({ url }) => decodeURIComponent(url)),
      async mcp(args, { roots, folder = cwd, ...options } = {}) {
        const client = new Client(
          { name: 'test', version: '1' },
          { ...options, capabilities: roots ? { roots: { listChanged: true } } : {} },
        );
        if (roots) client.setRequestHandler('roots/list', () => ({ roots: roots() }));
        clients.push(client);
        await client.connect(
          new StdioClientTransport({
            command: process.execPath,
            args: [MAIN, 'mcp', ...args],
            cwd: folder,
            env,
          }),
        );
        const call = async (name, input) =>
          (await client.callTool({ name, arguments: input })).structuredContent;
        return { client, call };
      },
    });
    for (const client of clients) await client.close();
    registry.close();
    rmSync(outside, { recursive: true });
  },
});
