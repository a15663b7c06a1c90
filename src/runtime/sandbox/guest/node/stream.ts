import {
  getDefaultHighWaterMark,
  setDefaultHighWaterMark,
} from 'readable-stream/lib/internal/streams/state.js';
import { isDestroyed, isWritable } from 'readable-stream/lib/internal/streams/utils.js';
import Stream from 'readable-stream/lib/stream.js';
import type {
  Duplex as DuplexStream,
  DuplexOptions,
  Readable as ReadableNode,
  Writable as WritableNode,
} from 'node:stream';

// The library is the streams of Node 18, without the bridges to web streams.

const { Readable, Writable, Duplex } = Stream;
setDefaultHighWaterMark(false, 64 * 1024);

function readableToWeb(stream: ReadableNode) {
  const chunks = stream[Symbol.asyncIterator]();
  return new ReadableStream({
    async pull(controller) {
      const { done, value } = await chunks.next();
      if (done) controller.close();
      else
        controller.enqueue(
          Buffer.isBuffer(value) && !stream.readableObjectMode ? new Uint8Array(value) : value,
        );
    },
    cancel: () => void stream.destroy(),
  });
}

const writableToWeb = (stream: WritableNode) =>
  new WritableStream({
    start: (controller) => void stream.on('error', (error) => controller.error(error)),
    write: (chunk) =>
      new Promise<void>((resolve, reject) =>
        stream.write(chunk, (error) => (error ? reject(error) : resolve())),
      ),
    close: () => new Promise<void>((resolve) => stream.end(resolve)),
    abort: (reason: Error) => void stream.destroy(reason),
  });

function fromWeb({ readable, writable }: Partial<ReadableWritablePair>): DuplexOptions {
  const [reader, writer] = [readable?.getReader(), writable?.getWriter()];
  return {
    read() {
      reader!.read().then(
        ({ done, value }) => this.push(done ? null : value),
        (error: Error) => this.destroy(error),
      );
    },
    write: (chunk, _encoding, done) => void writer!.write(chunk).then(() => done(), done),
    final: (done) => void writer!.close().then(() => done(), done),
    destroy: (error, done) =>
      void Promise.allSettled([reader?.cancel(error), writer?.abort(error)]).then(() => done(error)),
  };
}

Object.assign(Readable, {
  toWeb: readableToWeb,
  fromWeb: (readable: ReadableStream, options?: object) =>
    new Readable({ ...options, ...(fromWeb({ readable }) as object) }),
});
Object.assign(Writable, {
  toWeb: writableToWeb,
  fromWeb: (writable: WritableStream, options?: object) =>
    new Writable({ ...options, ...(fromWeb({ writable }) as object) }),
});
Object.assign(Duplex, {
  toWeb: (stream: DuplexStream) => ({ readable: readableToWeb(stream), writable: writableToWeb(stream) }),
  fromWeb: (pair: ReadableWritablePair, options?: object) => new Duplex({ ...options, ...fromWeb(pair) }),
});

function duplexPair(options?: DuplexOptions) {
  const sides: DuplexStream[] = [1, 0].map(
    (other) =>
      new Duplex({
        ...options,
        read() {},
        write: (chunk, _encoding, done) => (sides[other]!.push(chunk), done()),
        final: (done) => (sides[other]!.push(null), done()),
      }),
  );
  return sides;
}

export default Object.assign(Stream, {
  duplexPair,
  getDefaultHighWaterMark,
  setDefaultHighWaterMark,
  isDestroyed,
  isWritable,
});
