import { os as constants } from '../recorded/constants.json';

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

/** An imaginary small Linux machine. */
export default {
  constants,
  EOL: '\n',
  devNull: '/dev/null',
  arch: () => 'x64',
  machine: () => 'x86_64',
  platform: () => 'linux',
  type: () => 'Linux',
  release: () => '6.1.0',
  version: () => '#1 SMP',
  endianness: () => 'LE',
  hostname: () => 'sandbox',
  homedir: () => user.homedir,
  tmpdir: () => process.env.TMPDIR ?? '/tmp',
  userInfo: () => ({ ...user }),
  availableParallelism: () => 1,
  cpus: () => [{ model: 'sandbox', speed: 0, times: { user: 0, nice: 0, sys: 0, idle: 0, irq: 0 } }],
  totalmem: () => 2 * GIB,
  freemem: () => GIB,
  loadavg: () => [0, 0, 0],
  uptime: () => process.uptime(),
  getPriority: () => 0,
  networkInterfaces: () => ({ lo: [{ ...loopback }] }),
};
