// Makes a fresh clone ready: `node scripts/prepare.js [build] [browser]`. It runs before any package is installed.
import { execSync } from 'node:child_process';
import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';

const BUILD_INPUTS = [
  'src',
  'workers',
  'build',
  'public',
  'index.html',
  'embed.html',
  'headless.html',
  'vite.config.ts',
  'package-lock.json',
];

const run = (command) => execSync(command, { stdio: 'inherit' });

function changedAt(path) {
  if (!existsSync(path)) return 0;
  const stats = statSync(path);
  const inside = stats.isDirectory() ? readdirSync(path).map((name) => changedAt(join(path, name))) : [];
  return Math.max(stats.mtimeMs, ...inside);
}

const isStale = (output, inputs) => changedAt(output) < Math.max(...inputs.map(changedAt));

// npm itself runs this after an install and before a pack, and says so with `installed`.
if (!process.argv.includes('installed') && isStale('node_modules/.package-lock.json', ['package-lock.json']))
  run('npm ci --include=dev');
if (process.argv.includes('build') && isStale('dist/types/cli/library.d.ts', BUILD_INPUTS))
  run('npm run build');
if (process.argv.includes('browser')) (await import('./chromium.js')).installChromiumIfMissing();
