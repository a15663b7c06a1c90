import fs from 'node:fs';
import { appendFile, cp, mkdir, open, readdir, readFile, rename, rm, stat } from 'node:fs/promises';
import { createInterface } from 'node:readline';
import { pipeline } from 'node:stream/promises';
import { createGunzip, createGzip } from 'node:zlib';

await mkdir('out/deep', { recursive: true });
fs.writeFileSync('out/a.txt', 'one\r\ntwo\n');
await appendFile('out/a.txt', 'thrée');
await cp('out', 'copy', { recursive: true });
await rename('copy/a.txt', 'copy/deep/b.txt');
console.log((await readdir('copy', { recursive: true })).sort(), (await stat('out/a.txt')).size);
for await (const line of createInterface({ input: fs.createReadStream('out/a.txt'), crlfDelay: Infinity }))
  console.log([line]);

await pipeline(
  fs.createReadStream('out/a.txt'),
  createGzip(),
  createGunzip(),
  fs.createWriteStream('out/b.txt'),
);
const file = await open('out/b.txt', 'r+');
await file.write('ONE', 0);
await file.close();
console.log(await readFile('out/b.txt'));

const attempts = [
  () => fs.readFileSync('absent'),
  () => fs.mkdirSync('out'),
  () => fs.rmdirSync('out'),
  () => fs.readdirSync('out/a.txt'),
  () => fs.writeFileSync('out/a.txt', '', { flag: 'wx' }),
];
for (const attempt of attempts)
  try {
    attempt();
  } catch ({ code, syscall, message }) {
    console.log(code, syscall, message);
  }
await rm('out', { recursive: true });
console.log(fs.existsSync('out'));
