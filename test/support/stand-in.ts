// WebContainers as this machine can play it: real Node and npm in a temporary folder, behind the library's
// own types, with the habits that the real service is known for.
import type { FileSystemAPI, PortListener, SpawnOptions, WebContainerProcess } from '@webcontainer/api';
import { spawn, type ChildProcess } from 'node:child_process';
import { mkdtempSync, readdirSync, realpathSync, rmSync, watch, writeFileSync } from 'node:fs';
import * as disk from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Container } from '../../src/runtime/webcontainer/container.ts';

export interface Quirks {
  registry?: string;
  /** Commands that exit with 0 and do nothing. */
  idle?: string[];
  /** Neither `kill()` nor the supervisor's stop file has any effect. */
  unkillable?: boolean;
}

const ANNOUNCE_PORTS = `
const { Server } = require('node:net');
const { listen } = Server.prototype;
Server.prototype.listen = function (...args) {
  this.once('listening', () => require('node:fs').writeFileSync(__dirname + '/port-' + this.address().port, ''));
  return listen.apply(this, args);
};`;

function filesUnder(root: string, quirks: Quirks): FileSystemAPI {
  const at = (path: string) => join(root, path);
  return {
    readdir: ((path: string, options?: object) =>
      disk.readdir(at(path), options)) as FileSystemAPI['readdir'],
    readFile: ((path: string, encoding?: 'utf8') =>
      disk.readFile(at(path), encoding)) as FileSystemAPI['readFile'],
    writeFile: async (path, data) =>
      quirks.unkillable && path.endsWith('/stop') ? undefined : disk.writeFile(at(path), data),
    mkdir: ((path: string, options?: object) => disk.mkdir(at(path), options)) as FileSystemAPI['mkdir'],
    rm: (path, options) => disk.rm(at(path), options),
    rename: (from, to) => disk.rename(at(from), at(to)),
    // Polled, because Node 20's recursive watcher throws when npm removes a folder under it.
    watch(path: string, ...rest: unknown[]) {
      const listener = rest.at(-1) as (event: 'change', name: string) => void;
      const look = async () => {
        const names = (await disk.readdir(at(path), { recursive: true })).filter(
          (name) => !name.includes('node_modules/'),
        );
        return String(
          await Promise.all(
            names.map(async (name) => name + (await disk.stat(join(at(path), name))).mtimeMs),
          ),
        );
      };
      let before = '';
      const timer = setInterval(async () => {
        const now = await look().catch(() => before);
        if (now !== before) listener('change', '');
        before = now;
      }, 100);
      return { close: () => clearInterval(timer) };
    },
  };
}

/** One stream with CRLF and colour codes, cut anywhere, whose last part comes after the exit code. */
function terminalOutput(child: ChildProcess) {
  let ended = false;
  return new ReadableStream<string>({
    start(controller) {
      const send = (text: string) => setTimeout(() => ended || controller.enqueue(text), 30);
      const relay = (bytes: Buffer) => send(`\x1b[0m${bytes.toString().replace(/\n/g, '\r\n')}`);
      child.stdout!.on('data', relay);
      child.stderr!.on('data', relay);
      child.on('close', () => setTimeout(() => ((ended = true), controller.close()), 60));
    },
  });
}

export function createStandIn(quirks: Quirks = {}): Container & { commands: string[]; isTornDown: boolean } {
  const home = realpathSync(mkdtempSync(join(tmpdir(), 'touchstone-container-')));
  const workdir = mkdtempSync(join(home, 'work-'));
  writeFileSync(join(home, 'ports.cjs'), ANNOUNCE_PORTS);
  const children = new Set<ChildProcess>();
  const closers: (() => void)[] = [];

  async function start(
    command: string,
    args: string[],
    options: SpawnOptions = {},
  ): Promise<WebContainerProcess> {
    standIn.commands.push([command, ...args].join(' '));
    const isShell = command === 'jsh';
    const env = {
      ...process.env,
      ...(quirks.registry && { npm_config_registry: quirks.registry, npm_config_cache: join(home, 'cache') }),
      ...(isShell && { NODE_OPTIONS: `--require ${join(home, 'ports.cjs')}` }),
    };
    const program = quirks.idle?.includes(command) ? 'true' : isShell ? 'sh' : command;
    const child = spawn(program, args, { cwd: join(workdir, options.cwd ?? ''), env, detached: true });
    children.add(child);
    const output = terminalOutput(child);
    return {
      exit: new Promise((resolve) => child.on('exit', (code) => resolve(code ?? 0))),
      output: options.output === false ? new ReadableStream() : output,
      input: new WritableStream({ write: (keys) => void child.stdin.write(keys.replace(/\r/g, '\n')) }),
      // The real one is not known to reach children, so this one does not.
      kill: () => void (quirks.unkillable || child.kill()),
      resize() {},
    };
  }

  const standIn = {
    workdir,
    commands: [] as string[],
    isTornDown: false,
    fs: filesUnder(workdir, quirks),
    spawn: start as Container['spawn'],
    on: ((event: string, listener: PortListener) => {
      if (event !== 'port') return () => {};
      const watcher = watch(home, () => {
        for (const name of readdirSync(home).filter((each) => each.startsWith('port-')))
          listener(Number(name.slice(5)), 'open', `http://127.0.0.1:${name.slice(5)}`);
      });
      closers.push(() => watcher.close());
      return () => watcher.close();
    }) as Container['on'],
    teardown() {
      if (standIn.isTornDown) throw new Error('WebContainer already torn down');
      standIn.isTornDown = true;
      for (const close of closers) close();
      for (const { pid } of children)
        try {
          process.kill(-pid!, 'SIGKILL');
        } catch {
          // Its whole group has ended already.
        }
      rmSync(home, { recursive: true, force: true, maxRetries: 3 });
    },
  };
  return standIn;
}
