import { HTTPParser as Parser } from 'http-parser-js';
import type { AnyFunction } from '../../plumbing.ts';
import { methods } from '../../recorded/constants.json';
import { createParser } from './incoming.ts';

/** Node's private parser as interceptors call it: with callbacks at numbered keys, and a head as a list of arguments. */
export class HTTPParser {
  static REQUEST = 1;
  static RESPONSE = 2;
  static kOnMessageBegin = 0;
  static kOnHeaders = 1;
  static kOnHeadersComplete = 2;
  static kOnBody = 3;
  static kOnMessageComplete = 4;
  static kOnExecute = 5;
  static kOnTimeout = 6;

  [callback: number]: AnyFunction | null | undefined;
  #parser?: InstanceType<typeof Parser>;

  initialize(type: number) {
    const parser = (this.#parser = createParser(type === HTTPParser.REQUEST ? 'REQUEST' : 'RESPONSE'));
    parser[Parser.kOnHeadersComplete] = (head) =>
      this[HTTPParser.kOnHeadersComplete]?.(
        ...[
          head.versionMajor,
          head.versionMinor,
          head.headers,
          methods.indexOf(Parser.methods[head.method]!),
        ],
        ...[head.url, head.statusCode, head.statusMessage, head.upgrade, head.shouldKeepAlive],
      );
    parser[Parser.kOnBody] = (chunk) => this[HTTPParser.kOnBody]?.(chunk);
    parser[Parser.kOnMessageComplete] = () => this[HTTPParser.kOnMessageComplete]?.();
  }
  execute(chunk: Buffer) {
    return this.#parser!.execute(chunk);
  }
  finish() {
    return this.#parser!.finish();
  }
  remove() {}
  free() {}
  close() {}
}
