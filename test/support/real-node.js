import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

/** Runs `entry` on the Node that runs the tests, in a folder of `files` and `packages`. */
export function runOnNode(files, entry, packages = []) {
  const cwd = mkdtempSync(join(tmpdir(), 'touchstone-'));
  try {
    for (const [path, text] of Object.entries({ 'package.json': '{"type":"module"}', ...files })) {
      mkdirSync(dirname(join(cwd, path)), { recursive: true });
      writeFileSync(join(cwd, path), text);
    }
    if (packages.length)
      spawnSync('npm', ['install', '--ignore-scripts', '--no-audit', '--prefer-offline', ...packages], {
        cwd,
      });
    const env = { PATH: process.env.PATH, TZ: process.env.TZ };
    const { stdout, stderr, status } = spawnSync(process.execPath, [entry], {
      cwd,
      env,
      encoding: 'utf8',
      timeout: 30_000,
    });
    return { stdout, stderr, exitCode: status };
  } finally {
    rmSync(cwd, { recursive: true });
  }
}
