import { EventEmitter, once } from 'node:events';
import { PassThrough, Readable, Transform, Writable } from 'node:stream';
import { buffer, json, text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';

const shout = new Transform({
  transform: (chunk, _encoding, done) => done(null, String(chunk).toUpperCase()),
});
console.log(await text(Readable.from(['a', 'b']).pipe(shout)), await json(Readable.from(['{"a"', ':1}'])));
console.log(
  await Readable.from([1, 2, 3, 4])
    .filter((n) => n % 2)
    .map((n) => n * 10)
    .toArray(),
);
console.log(await buffer(Readable.fromWeb(new Blob(['web']).stream())));
console.log(await new Response(Readable.toWeb(Readable.from([Buffer.from('node')]))).text());

const failing = new Writable({ write: (_chunk, _encoding, done) => done(new Error('full')) });
await pipeline(Readable.from(['x']), new PassThrough(), failing).catch((error) =>
  console.log(error.message, failing.destroyed),
);

const emitter = new EventEmitter();
setImmediate(() => emitter.emit('ready', 1, 2));
console.log(await once(emitter, 'ready'));
try {
  emitter.emit('error', 'plain text');
} catch (error) {
  console.log(error.code, error.message);
}
