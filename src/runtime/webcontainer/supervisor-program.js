// Runs inside the container: `node supervisor.mjs ENTRY FOLDER LIMIT`. A process there has one merged
// terminal stream and an exit code that proves little, so everything is recorded in files beside this one.
import { spawn } from 'node:child_process';
import { appendFileSync, existsSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

const [entry, cwd, limit] = process.argv.slice(2);
const beside = (name) => fileURLToPath(new URL(name, import.meta.url));

const child = spawn(process.execPath, ['--require', beside('witness.cjs'), entry], {
  cwd,
  stdio: ['ignore', 'pipe', 'pipe'],
  env: { ...process.env, NO_COLOR: '1', FORCE_COLOR: undefined },
});

for (const stream of ['stdout', 'stderr']) {
  let written = 0;
  child[stream].setEncoding('utf8').on('data', (text) => {
    if (written <= limit) appendFileSync(beside(stream), text);
    written += text.length;
  });
}

function finish(exitCode) {
  writeFileSync(beside('ending.json'), JSON.stringify({ exitCode }));
  process.exit(0);
}

child.on('close', finish);
// Something that the program started may hold its pipes open after it has gone.
child.on('exit', (exitCode) => setTimeout(finish, 500, exitCode));
// The library's own kill may not reach a child, so the page asks for it through a file.
setInterval(() => existsSync(beside('stop')) && child.kill('SIGKILL'), 50);
