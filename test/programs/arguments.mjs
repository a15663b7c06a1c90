import crypto from 'node:crypto';
import { EventEmitter, once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import url from 'node:url';
import util from 'node:util';
import zlib from 'node:zlib';
import { attempt } from './lib/attempt.mjs';

const never = () => console.log('called back');

await attempt(
  () => Buffer.alloc('8'),
  () => Buffer.alloc(2).readUInt32BE(),
  () => Buffer.alloc(4).writeUInt8(256),
  () => Buffer.alloc(4).readInt16LE('1'),
  () => Buffer.concat(['text']),
  () => path.join('folder', undefined),
  () => path.resolve(3, '/root'),
  () => path.resolve('/root', 3),
  () => new EventEmitter().on('event'),
  () => once({}, 'event'),
  () => setTimeout(1, null, { signal: 'soon' }),
  () => new URL('http://two words'),
  () => new URLSearchParams([['lonely']]),
  () => new URLSearchParams().append('name'),
  () => url.fileURLToPath('https://example.com/'),
  () => new TextDecoder('utf-8', { fatal: true }).decode(Uint8Array.of(255)),
  () => util.parseArgs({ args: ['--unknown'] }),
  () => new util.MIMEType('text'),
  () => zlib.gzip('text', { level: 12 }, never),
  () => zlib.createInflate({ chunkSize: 1 }),
  () => crypto.randomBytes(-1, never),
  () => crypto.pbkdf2('secret', 'salt', 0, 32, 'sha256', never),
  () => crypto.createHash('sha256').update(7),
  () => crypto.generateKeyPairSync('rsa', {}),
  () => fs.readFile(undefined, never),
  () => fs.writeFileSync('number.txt', 7),
  () => fs.mkdirSync('folder', { recursive: 'yes' }),
  () => fs.createReadStream('absent.txt', { start: 5, end: 1 }),
);
