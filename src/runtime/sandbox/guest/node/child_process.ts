import os from 'node:os';
import { viaCallback } from '../event-loop.ts';
import { unsupported } from '../gaps.ts';
import { popCallback } from '../plumbing.ts';

// No process can be started. Clients of services ask `uname` what to put in their user agent, and that is known here.

const FIELDS = { s: os.type, n: os.hostname, r: os.release, v: os.version, m: os.machine };

function exec(command: string, ...rest: unknown[]) {
  const callback = popCallback(rest);
  const [isUname, flags = 's'] = /^uname(?: -([asnrvm]+))?$/.exec(command) ?? [];
  if (!isUname || !callback || rest.length) throw unsupported('child_process.exec');
  const told = Object.entries(FIELDS).filter(([flag]) => flags.includes(flag) || flags.includes('a'));
  viaCallback(
    () => `${told.map(([, field]) => field()).join(' ')}\n`,
    (error, stdout) => callback(error, stdout, ''),
  );
}

export default { exec };
