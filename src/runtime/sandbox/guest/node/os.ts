import { checkInteger, MAX_INT32 } from '../checks.ts';
import { noteGap } from '../gaps.ts';
import { os as constants } from '../recorded/system.json';

const GIB = 2 ** 30;
const user = { uid: 1000, gid: 1000, username: 'user', homedir: '/home/user', shell: '/bin/sh' };
const loopback = {
  address: '127.0.0.1',
  netmask: '255.0.0.0',
  family: 'IPv4',
  mac: '00:00:00:00:00:00',
  internal: true,
  cidr: '127.0.0.1/8',
};

let priority = 0;

function checkPid(pid: unknown) {
  checkInteger('pid', pid, -MAX_INT32 - 1, MAX_INT32);
  if (pid && pid !== process.pid) noteGap('other processes');
}

/** An imaginary small Linux machine. */
const os = {
  constants,
  devNull: '/dev/null',
  arch: () => 'x64',
  machine: () => 'x86_64',
  platform: () => 'linux',
  type: () => 'Linux',
  release: () => '6.1.0',
  version: () => '#1 SMP',
  endianness: () => 'LE',
  hostname: () => 'sandbox',
  homedir: () => process.env.HOME ?? user.homedir,
  tmpdir: () => {
    const { TMPDIR, TMP, TEMP } = { ...process.env };
    return (TMPDIR || TMP || TEMP || '/tmp').replace(/(.)\/$/, '$1');
  },
  userInfo: () => ({ ...user }),
  availableParallelism: () => 1,
  cpus: () => [{ model: 'sandbox', speed: 0, times: { user: 0, nice: 0, sys: 0, idle: 0, irq: 0 } }],
  totalmem: () => 2 * GIB,
  freemem: () => GIB,
  loadavg: () => [0, 0, 0],
  uptime: () => process.uptime(),
  getPriority: (pid = 0) => (checkPid(pid), priority),
  setPriority(first: unknown, second?: unknown) {
    const [pid, wanted] = second === undefined ? [0, first] : [first, second];
    checkPid(pid);
    checkInteger('priority', wanted, -20, 19);
    priority = wanted;
  },
  networkInterfaces: () => ({ lo: [{ ...loopback }] }),
};

Object.freeze(constants.signals);

export default Object.defineProperty(os, 'EOL', { value: '\n', enumerable: true, configurable: true });
