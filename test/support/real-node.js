import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

/** A folder with `packages` installed by real npm, for the Node that runs the tests. */
export function realProject(packages = []) {
  const cwd = realpathSync(mkdtempSync(join(tmpdir(), 'touchstone-')));
  function write(files) {
    for (const [path, text] of Object.entries(files)) {
      mkdirSync(dirname(join(cwd, path)), { recursive: true });
      writeFileSync(join(cwd, path), text);
    }
  }
  function node(...args) {
    const env = { PATH: process.env.PATH, TZ: process.env.TZ };
    const { stdout, stderr, status } = spawnSync(process.execPath, args, {
      cwd,
      env,
      encoding: 'utf8',
      timeout: 30_000,
    });
    return { stdout, stderr, exitCode: status };
  }
  write({ 'package.json': '{"type":"module"}' });
  if (packages.length)
    spawnSync('npm', ['install', '--ignore-scripts', '--no-audit', '--prefer-offline', ...packages], { cwd });
  return { cwd, write, node, remove: () => rmSync(cwd, { recursive: true }) };
}

export function runOnNode(files, entry, packages) {
  const project = realProject(packages);
  try {
    project.write(files);
    return project.node(entry);
  } finally {
    project.remove();
  }
}
