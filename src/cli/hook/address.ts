import { createHash } from 'node:crypto';
import { lstatSync, mkdirSync, statSync } from 'node:fs';
import { tmpdir, userInfo } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** The command's own script, which every chunk of it is built beside. */
export const MAIN = fileURLToPath(new URL('./main.js', import.meta.url));

const SETTING =
  /^(npm_config_|touchstone_|pip_|uv_|virtual_env$|conda_prefix$|xdg_cache_home$|home$|(https?|no)_proxy$)/i;

/**
 * Where the resident checker listens for this folder, this build and these settings. `undefined` if there is no place
 * that is the user's alone, since whoever can connect can read the user's files.
 */
export function residentAddress() {
  const settings = Object.entries(process.env).filter(([name]) => SETTING.test(name));
  const identity = JSON.stringify([process.cwd(), MAIN, statSync(MAIN).mtimeMs, settings.sort()]);
  const name = createHash('sha256').update(identity).digest('hex').slice(0, 16);
  if (process.platform === 'win32') return `\\\\.\\pipe\\touchstone-${userInfo().username}-${name}`;
  const folder = join(tmpdir(), `touchstone-${process.getuid!()}`);
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    const stats = lstatSync(folder);
    const address = join(folder, name);
    // A socket's path is cut short without a word beyond about 100 bytes.
    const isSafe =
      stats.isDirectory() &&
      stats.uid === process.getuid!() &&
      !(stats.mode & 0o077) &&
      Buffer.byteLength(address) < 104;
    return isSafe ? address : undefined;
  } catch {
    return undefined;
  }
}
