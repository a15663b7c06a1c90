import { execFile, spawnSync } from 'node:child_process';
import { chmodSync, mkdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { launchOptions } from '../../scripts/chromium.js';
import { test as base } from './app.js';
import { realProject } from './real-node.js';

export const MAIN = resolve('dist/cli/main.js');

const LOCKFILE = { lockfileVersion: 3, packages: { 'node_modules/kettle': { version: '2.0.0' } } };

export const test = base.extend({
  /** A project on kettle 2.0.0, whose range would allow 2.3.0, with the made-up registry and a confined browser. */
  async project({ registry }, use) {
    const project = realProject();
    const { executablePath, args } = launchOptions();
    project.write({
      'package.json': JSON.stringify({ dependencies: { kettle: '^2.0.0', ladle: '^1' } }),
      'package-lock.json': JSON.stringify(LOCKFILE),
      'browser.sh': `#!/bin/sh\nexec '${executablePath}' '${args[0]}' "$@"\n`,
    });
    const [CHROMIUM, TMPDIR] = ['browser.sh', 'tmp'].map((name) => join(project.cwd, name));
    chmodSync(CHROMIUM, 0o755);
    mkdirSync(TMPDIR);
    const env = {
      ...process.env,
      npm_config_registry: registry.url,
      CHROMIUM,
      TMPDIR,
      TOUCHSTONE_CACHE: join(project.cwd, '.cache'),
      BROWSER: 'none',
      FORCE_COLOR: '0',
    };
    const clients = [];

    await use({
      ...project,
      env,
      run: (args, more, cwd = project.cwd) =>
        new Promise((done) =>
          execFile(process.execPath, args, { cwd, env: { ...env, ...more } }, (error, stdout, stderr) =>
            done({ code: error?.code ?? 0, stdout, stderr }),
          ),
        ),
      /** The processes of browsers that were started for this project. */
      browsers: () =>
        spawnSync('pgrep', ['-f', `${TMPDIR}/touchstone-browser`], { encoding: 'utf8' }).stdout.match(
          /\d+/g,
        ) ?? [],
      async mcp(...flags) {
        const transport = new StdioClientTransport({
          command: process.execPath,
          args: [MAIN, 'mcp', ...flags],
          cwd: project.cwd,
          env,
          stderr: 'pipe',
        });
        const client = new Client({ name: 'test', version: '1' });
        clients.push(client);
        await client.connect(transport);
        return { client, transport, call: (name, input) => client.callTool({ name, arguments: input }) };
      },
    });
    for (const client of clients) await client.close();
    project.remove();
  },
});
