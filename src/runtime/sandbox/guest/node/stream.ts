import './stream/errors.ts';
import type { Duplex as DuplexStream, DuplexOptions, Writable as WritableNode } from 'node:stream';
import Stream from 'readable-stream/lib/stream.js';
import { AbortError } from '../errors.ts';
import { nextTick } from '../event-loop.ts';
import type { AnyFunction } from '../plumbing.ts';
import { addWebBridges } from './stream/web.ts';

// The library is the streams of Node 18. This file adds what came after.

const { Writable, Duplex } = Stream;
Stream.setDefaultHighWaterMark(false, 64 * 1024);
addWebBridges();

const adapted = new WeakMap<AnyFunction, AnyFunction>();

/** Success is `null`. One callback keeps one wrapper, since the library batches the calls of the same one. */
function withNull(argument: unknown, at: number, args: unknown[]) {
  if (typeof argument !== 'function' || at < args.length - 1) return argument;
  const callback = argument as AnyFunction;
  if (!adapted.has(callback)) adapted.set(callback, (error = null) => callback(error));
  return adapted.get(callback);
}

const { write, end, destroy } = Writable.prototype;
for (const { prototype } of [Writable, Duplex])
  Object.assign(prototype, {
    destroy,
    write(this: WritableNode, chunk: unknown, ...rest: unknown[]) {
      return Reflect.apply(write, this, [chunk, ...rest.map(withNull)]);
    },
    end(this: WritableNode, ...args: unknown[]) {
      return Reflect.apply(end, this, args.map(withNull));
    },
  });

Writable.prototype[Symbol.asyncDispose] = function (this: WritableNode) {
  if (!this.destroyed) this.destroy(this.writableFinished ? undefined : new AbortError());
  return new Promise((resolve, reject) =>
    Stream.finished(this, (error) => (error && error.name !== 'AbortError' ? reject(error) : resolve())),
  );
};

/** A write on one side is done when the other side asks for more. */
function duplexPair(options?: DuplexOptions) {
  const waiting: (AnyFunction | undefined)[] = [];
  const sides: DuplexStream[] = [1, 0].map(
    (other, own) =>
      new Duplex({
        ...options,
        read() {
          const done = waiting[own];
          waiting[own] = undefined;
          done?.();
        },
        write(chunk, _encoding, done) {
          if (chunk.length === 0) return nextTick(done);
          waiting[other] = done;
          sides[other]!.push(chunk);
        },
        final: (done) => void sides[other]!.on('end', done).push(null),
      }),
  );
  return sides;
}

// The library asks `_isUint8Array` whether a chunk is binary, and Node now takes any view.
export default Object.assign(Stream, { duplexPair, _isUint8Array: ArrayBuffer.isView });
