import Stream from 'readable-stream/lib/stream.js';
import type {
  Duplex as DuplexStream,
  DuplexOptions,
  Readable as ReadableNode,
  Writable as WritableNode,
} from 'node:stream';
import { checkObject } from '../../checks.ts';
import { AbortError, invalidType } from '../../errors.ts';

const { Readable, Writable, Duplex, finished } = Stream;

const strategyFor = (highWaterMark: number, objectMode: boolean): QueuingStrategy =>
  objectMode ? { highWaterMark } : { highWaterMark, size: (chunk) => chunk.length ?? chunk.byteLength };

/** A stream that is destroyed without a reason has been aborted, as far as its web side can tell. */
const asAbort = (error: NodeJS.ErrnoException) =>
  error.code === 'ERR_STREAM_PREMATURE_CLOSE' ? new AbortError() : error;

function readableToWeb(stream: ReadableNode, options: { strategy?: QueuingStrategy; type?: 'bytes' } = {}) {
  if (typeof stream?.read !== 'function') throw invalidType('streamReadable', 'an stream.Readable', stream);
  checkObject('options', options);
  const { readableHighWaterMark: highWaterMark, readableObjectMode: objectMode } = stream;
  const { type, strategy = type ? { highWaterMark } : strategyFor(highWaterMark, objectMode) } = options;
  let isCancelled = false;
  const source: UnderlyingDefaultSource = {
    start(controller) {
      stream.pause().on('data', (chunk) => {
        if (isCancelled) return;
        controller.enqueue(Buffer.isBuffer(chunk) && !objectMode ? new Uint8Array(chunk) : chunk);
        if (controller.desiredSize! <= 0) stream.pause();
      });
      finished(stream, { writable: false }, (error) => {
        if (error) controller.error(asAbort(error));
        else if (!isCancelled) controller.close();
      });
    },
    pull: () => void stream.resume(),
    cancel(reason) {
      isCancelled = true;
      stream.destroy(reason ?? new AbortError());
    },
  };
  return new ReadableStream({ ...source, type: type as undefined }, strategy);
}

function writableToWeb(stream: WritableNode) {
  if (typeof stream?.write !== 'function') throw invalidType('streamWritable', 'an stream.Writable', stream);
  const settling = (start: (done: (error?: Error | null) => void) => void) =>
    new Promise<void>((resolve, reject) => start((error) => (error ? reject(error) : resolve())));
  return new WritableStream(
    {
      start: (controller) =>
        void finished(stream, { readable: false }, (error) => error && controller.error(asAbort(error))),
      write: (chunk) => settling((done) => stream.write(chunk, done)),
      close: () => (stream.writableEnded ? undefined : settling((done) => stream.end(done))),
      abort: (reason?: Error) => void stream.destroy(reason ?? new AbortError()),
    },
    { highWaterMark: stream.writableHighWaterMark },
  );
}

function checked<T>(name: string, stream: T, Class: { new (): object; name: string }) {
  if (!(stream instanceof Class)) throw invalidType(name, `an instance of ${Class.name}`, stream);
  return stream;
}

function fromWeb({ readable, writable }: Partial<ReadableWritablePair>, options: object = {}): DuplexOptions {
  checkObject('options', options);
  const [reader, writer] = [readable?.getReader(), writable?.getWriter()];
  return {
    ...options,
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

export function addWebBridges() {
  Object.assign(Readable, {
    toWeb: readableToWeb,
    fromWeb: (stream: ReadableStream, options?: object) =>
      new Readable(
        fromWeb({ readable: checked('readableStream', stream, ReadableStream) }, options) as object,
      ),
  });
  Object.assign(Writable, {
    toWeb: writableToWeb,
    fromWeb: (stream: WritableStream, options?: object) =>
      new Writable(
        fromWeb({ writable: checked('writableStream', stream, WritableStream) }, options) as object,
      ),
  });
  Object.assign(Duplex, {
    toWeb: (stream: DuplexStream) => ({ readable: readableToWeb(stream), writable: writableToWeb(stream) }),
    fromWeb(pair: ReadableWritablePair, options?: object) {
      checkObject('pair', pair);
      checked('pair.readable', pair.readable, ReadableStream);
      checked('pair.writable', pair.writable, WritableStream);
      return new Duplex(fromWeb(pair, options));
    },
  });
}
