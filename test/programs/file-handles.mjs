import { once } from 'node:events';
import fs from 'node:fs';
import { attempt } from './lib/attempt.mjs';

const modeOf = (path) => (fs.statSync(path).mode & 0o777).toString(8);
process.umask(0o027);
fs.mkdirSync('made/inner', { recursive: true });
fs.writeFileSync('made/locked', 'text', { mode: 0o444 });
fs.symlinkSync('locked', 'made/link');
fs.rmSync('made/link');
console.log(modeOf('made'), modeOf('made/locked'), fs.readdirSync('made'));

const handle = await fs.promises.open('made/locked');
handle.on('close', () => console.log('closed'));
await attempt(
  async () => (await handle.read({ buffer: Buffer.alloc(2), position: 1 })).buffer,
  () => handle.write('more'),
  () => handle.close(),
  () => handle.stat(),
  () => fs.renameSync('made/locked', 'made/inner'),
  () => fs.promises.cp('made', 'copy', { recursive: true, filter: async (path) => !path.endsWith('inner') }),
  () => fs.readdirSync('copy'),
);

const watcher = fs.watch('made/inner');
fs.writeFileSync('made/inner/new.txt', '');
console.log(await once(watcher, 'change'));
watcher.close();
