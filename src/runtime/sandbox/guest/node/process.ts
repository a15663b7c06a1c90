import EventEmitter from 'node:events';
import { resolve } from 'pathe';
import { NODE_VERSION } from '../../../../core/limits.ts';
import { isBuiltin } from '../../../../packages/node/builtin-names.ts';
import { SETTING_NAME } from '../../../settings.ts';
import { importBuiltin, loadBuiltin } from '../builtins.ts';
import { checkString, modeFrom } from '../checks.ts';
import { disk } from '../disk.ts';
import { invalidType } from '../errors.ts';
import { nextTick } from '../event-loop.ts';
import { noteGap, suspectGap } from '../gaps.ts';
import { host, write } from '../host.ts';
import { exit } from '../lifetime.ts';
import { native } from '../native.ts';
import { defineLazy, hide } from '../plumbing.ts';
import versions from '../recorded/versions.json';

const EXECUTABLE = '/usr/local/bin/node';
const stream = () => host.builtin<typeof import('node:stream')>('stream');

function outputStream(name: 'stdout' | 'stderr', fd: number) {
  const decoder = new TextDecoder('utf-8', { ignoreBOM: true });
  const output = new (stream().Writable)({
    autoDestroy: false,
    write: (chunk: Uint8Array, _encoding, done) => (
      write(name, decoder.decode(chunk, { stream: true })),
      done()
    ),
  });
  return Object.assign(output, { fd, _isStdio: true });
}

function hrtime([seconds, nanoseconds] = [0, 0]) {
  const elapsed = Math.round(native.now() * 1e6) - seconds * 1e9 - nanoseconds;
  return [Math.floor(elapsed / 1e9), elapsed % 1e9];
}

function emitWarning(warning: unknown, kind?: unknown, givenCode?: unknown) {
  // A function in place of the type or the code only says where the stack should start.
  const given = (value: unknown) => (typeof value === 'function' ? undefined : value);
  const isOptions = typeof kind === 'object' && kind && !Array.isArray(kind);
  const options = isOptions ? kind : { type: given(kind), code: given(givenCode) };
  const { type = 'Warning', code, detail } = options as Record<string, unknown>;
  checkString('type', type);
  if (code !== undefined) checkString('code', code);
  if (typeof warning !== 'string' && !(warning instanceof Error))
    throw invalidType('warning', 'of type string or an instance of Error', warning);
  const error: Error & { code?: string; detail?: string } =
    typeof warning === 'string'
      ? Object.assign(
          new Error(warning),
          { name: type || 'Warning' },
          code && { code },
          typeof detail === 'string' && { detail },
        )
      : warning;
  if (error.name === 'DeprecationWarning' && Reflect.get(process, 'noDeprecation')) return;
  nextTick(() => process.emit('warning', error));
}

function printWarning({ code, name, message, detail }: Error & { code?: string; detail?: string }) {
  write('stderr', `(node:1) ${code ? `[${code}] ` : ''}${name}: ${message}\n${detail ? `${detail}\n` : ''}`);
}

let mask = 0o22;

function umask(next: number | string = mask) {
  const before = mask;
  mask = modeFrom('mask', next) & 0o777;
  return before;
}

/** A browser tells a worker nothing about memory or processor time, so these are all zero. */
const unmeasured = (name: string, keys: string) => () => {
  suspectGap(`process.${name}`);
  return Object.fromEntries(keys.split(' ').map((key) => [key, 0]));
};

const process = Object.assign(new EventEmitter(), {
  title: 'node',
  version: `v${NODE_VERSION}`,
  versions,
  release: { name: 'node', lts: 'Krypton' },
  arch: 'x64',
  platform: 'linux',
  pid: 1,
  ppid: 0,
  argv: [EXECUTABLE],
  argv0: 'node',
  execArgv: [],
  execPath: EXECUTABLE,
  env: new Proxy<Record<string, string>>(
    { HOME: '/home/user', PATH: '/usr/local/bin:/usr/bin:/bin', PWD: disk.cwd },
    {
      set: (env, name, value) => Reflect.set(env, name, String(value)),
      get(env, name) {
        if (typeof name === 'string' && !(name in env) && SETTING_NAME.test(name))
          suspectGap(name, 'setting');
        return Reflect.get(env, name);
      },
    },
  ),
  exitCode: undefined,
  domain: null,
  config: { variables: {} },
  features: { inspector: false, ipv6: true, tls: true, require_module: true, typescript: 'strip' },
  allowedNodeEnvironmentFlags: new Set(),
  sourceMapsEnabled: false,
  noProcessWarnings: false,
  debugPort: 9229,
  report: { getReport: () => ({ header: {}, sharedObjects: [] }) },
  exit,
  _rawDebug: (...args: unknown[]) =>
    write('stderr', `${host.builtin<typeof import('node:util')>('util').format(...args)}\n`),
  reallyExit: exit,
  nextTick,
  emitWarning,
  hrtime: Object.assign(hrtime, { bigint: () => BigInt(Math.round(native.now() * 1e6)) }),
  uptime: () => native.now() / 1000,
  memoryUsage: unmeasured('memoryUsage', 'rss heapTotal heapUsed external arrayBuffers'),
  cpuUsage: unmeasured('cpuUsage', 'user system'),
  umask,
  getuid: () => 1000,
  geteuid: () => 1000,
  getgid: () => 1000,
  getegid: () => 1000,
  getgroups: () => [1000],
  setSourceMapsEnabled() {},
  hasUncaughtExceptionCaptureCallback: () => false,
  cwd: () => disk.cwd,
  chdir(path: string) {
    checkString('directory', path);
    host.builtin<typeof import('node:fs')>('fs').readdirSync(path);
    disk.cwd = resolve(disk.cwd, path);
  },
  getBuiltinModule: (name: string) => (isBuiltin(name) ? importBuiltin(name) : undefined),
  loadEnvFile(path = '.env') {
    const text = host.builtin<typeof import('node:fs')>('fs').readFileSync(path, 'utf8');
    for (const [name, value] of Object.entries(
      host.builtin<typeof import('node:util')>('util').parseEnv(text),
    ))
      process.env[name] ??= value!;
  },
  binding(name: string) {
    // Old packages try this inside a `try`, and manage without.
    suspectGap(`process.binding(${name})`);
    if (name === 'constants') return loadBuiltin('constants');
    if (name === 'buffer') return { kStringMaxLength: 2 ** 29 - 24 };
    throw new Error(`No such module: ${name}`);
  },
  kill(pid: number, signal = 'SIGTERM') {
    if (pid === process.pid && process.listenerCount(signal))
      setImmediate(() => process.emit(signal, signal));
    else noteGap('process.kill');
    return true;
  },
});
process.on('warning', printWarning);
hide(process, Symbol.toStringTag, 'process');
defineLazy(process, 'stdout', () => outputStream('stdout', 1));
defineLazy(process, 'stderr', () => outputStream('stderr', 2));
defineLazy(process, 'stdin', () =>
  Object.assign(stream().Readable.from([], { objectMode: false }), { fd: 0 }),
);

export default process;
