import events, { EventEmitter } from 'node:events';
import { StringDecoder } from 'node:string_decoder';
import { Duplex, Writable } from 'node:stream';
import { MIMEType } from 'node:util';
import { attempt } from './lib/attempt.mjs';

const inPieces = (encoding, text) => {
  const decoder = new StringDecoder(encoding);
  return [...Array.from(Buffer.from(text), (byte) => decoder.write(Buffer.of(byte))), decoder.end()];
};

await attempt(
  () => [inPieces('base64url', 'ÿ?>!'), inPieces('utf8', 'é🙂'), inPieces('utf16le', 'abcde')],
  () => Buffer.from('ab').equals(Uint8Array.of(97, 98)),
  () => Buffer.from('pooled').buffer.byteLength > 6,
  () => [Buffer.alloc(5, 'ab'), Buffer.alloc(4).write('a€b'), Buffer.from('abab').lastIndexOf('ab', -3)],
  () => [Buffer.from('fffffffffffe', 'hex').readIntBE(0, 6), Buffer.from('abcd').swap16().toString()],
  () => String(new MIMEType('Text/HTML; Charset="utf-8"; title="a b"')),
);

const emitter = new EventEmitter({ captureRejections: true });
const failing = async () => Promise.reject(new Error('captured'));
emitter.on('job', failing).once('job', failing).on('job', Boolean);
emitter.on('error', ({ message }) => console.log(message));
console.log(
  emitter.listenerCount('job', failing),
  emitter.emit('job'),
  emitter.listenerCount('job', failing),
);

const target = new EventTarget();
target.addEventListener('ping', () => {}, { once: true });
events.setMaxListeners(3, target);
console.log(events.getEventListeners(target, 'ping').length, events.getMaxListeners(target));
target.dispatchEvent(new Event('ping'));
console.log(events.getEventListeners(target, 'ping').length);

await new Promise((resolve) => setImmediate(resolve));
const sink = new Writable({ write: (chunk, _encoding, done) => (console.log(chunk), done()) });
await new Promise((resolve) => sink.end(Uint8Array.of(1), resolve));
const corked = new Duplex({ read() {}, write() {} });
corked.cork();
corked.write('lost', ({ code }) => console.log(code));
corked.destroy();
