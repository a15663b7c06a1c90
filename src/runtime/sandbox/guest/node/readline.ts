import EventEmitter from 'node:events';
import type { Readable, Writable } from 'node:stream';
import { StringDecoder } from 'node:string_decoder';
import { checkSignal } from '../checks.ts';
import { AbortError, checkFunction, invalidValue, nodeError } from '../errors.ts';
import { nextTick } from '../event-loop.ts';
import { noteGap, suspectGap } from '../gaps.ts';
import { callable, popCallback } from '../plumbing.ts';
import { onAbort } from '../web/event-targets.ts';
import { iterateEvents } from './events/waiting.ts';

interface Options {
  input: Readable;
  output?: Writable;
  prompt?: string;
  terminal?: boolean;
  signal?: AbortSignal;
}

const usedAfterClose = () => nodeError('ERR_USE_AFTER_CLOSE', 'readline was closed');

/** Lines from a stream. There is no terminal here, so no line editing. */
class Interface extends EventEmitter {
  readonly input: Readable;
  readonly output?: Writable;
  readonly terminal = false;
  closed = false;
  line = '';
  #prompt: string;
  #afterReturn = false;
  #lines?: object;
  #answer?: (line: string) => void;

  constructor(first: Options | Readable, output?: Writable) {
    super();
    const options: Options = 'input' in first ? first : { input: first, output };
    checkSignal('options.signal', options.signal);
    if (options.terminal ?? (options.output as NodeJS.WriteStream)?.isTTY) noteGap('readline on a terminal');
    if ((options.input as { fd?: number }).fd === 0) suspectGap('standard input');
    this.input = options.input;
    this.output = options.output;
    this.#prompt = options.prompt ?? '> ';
    const decoder = new StringDecoder();
    this.input
      .on('data', (chunk: string | Uint8Array) => {
        if (!this.closed) this.write(typeof chunk === 'string' ? chunk : decoder.write(chunk));
      })
      .on('end', () => {
        if (this.line && !this.closed) this.emit('line', this.line);
        this.close();
      })
      .on('error', (error) => this.emit('error', error))
      .resume();
    if (options.signal?.aborted) nextTick(() => this.close());
    else if (options.signal)
      this.once(
        'close',
        onAbort(options.signal, () => this.close()),
      );
  }

  write(text: string) {
    if (this.closed) throw usedAfterClose();
    const lines = (this.line + (this.#afterReturn ? text.replace(/^\n/, '') : text)).split(
      /\r\n|[\n\r\u2028\u2029]/,
    );
    this.#afterReturn = text.endsWith('\r');
    this.line = lines.pop()!;
    for (const line of lines) {
      const answer = this.#answer;
      this.#answer = undefined;
      if (answer) answer(line);
      else this.emit('line', line);
    }
  }
  question(query: string, ...rest: unknown[]) {
    if (this.closed) throw usedAfterClose();
    const answer = popCallback(rest);
    const { signal } = Object(rest[0]) as Options;
    checkSignal('options.signal', signal);
    if (signal?.aborted) return;
    if (signal) onAbort(signal, () => this.#answer === answer && (this.#answer = undefined));
    this.output?.write(query);
    this.#answer = answer;
  }
  prompt() {
    this.output?.write(this.#prompt);
  }
  setPrompt(prompt: string) {
    this.#prompt = prompt;
  }
  getPrompt() {
    return this.#prompt;
  }
  pause() {
    this.input.pause();
    return (this.emit('pause'), this);
  }
  resume() {
    this.input.resume();
    return (this.emit('resume'), this);
  }
  close() {
    if (this.closed) return;
    this.pause();
    this.closed = true;
    this.emit('close');
  }
  [Symbol.dispose]() {
    this.close();
  }
  [Symbol.asyncIterator]() {
    this.#lines ??= iterateEvents(this, 'line', { close: ['close'], highWaterMark: 1024 }, ([line]) => line);
    return this.#lines;
  }
}

class PromisedInterface extends Interface {
  override question(query: string, { signal }: Partial<Options> = {}) {
    return new Promise((resolve, reject) => {
      super.question(query, { signal }, resolve);
      if (signal?.aborted) throw new AbortError(signal);
      if (signal) onAbort(signal, () => reject(new AbortError(signal)));
    });
  }
}

/** A function that writes a terminal's codes. Its callback comes after at most `count` numbers. */
const control =
  (count: number, codes: (...args: number[]) => string) =>
  (stream: Writable | undefined, ...args: unknown[]) => {
    if (args[count] !== undefined) checkFunction('callback', args[count]);
    const callback = popCallback(args);
    const text = codes(...(args as number[]));
    if (stream && text) return stream.write(text, callback);
    if (callback) nextTick(callback, null);
    return true;
  };
const step = (distance = 0, back: string, forth: string) =>
  distance ? `\x1b[${Math.abs(distance)}${distance < 0 ? back : forth}` : '';

const CODES = {
  clearLine: (side = 0) => `\x1b[${side < 0 ? 1 : side > 0 ? 0 : 2}K`,
  clearScreenDown: () => '\x1b[0J',
  moveCursor: (x?: number, y?: number) => step(x, 'D', 'C') + step(y, 'A', 'B'),
  cursorTo(x?: number, y?: number) {
    for (const [name, value] of Object.entries({ x, y }))
      if (Number.isNaN(value)) throw invalidValue(name, value);
    if (typeof x === 'number') return typeof y === 'number' ? `\x1b[${y + 1};${x + 1}H` : `\x1b[${x + 1}G`;
    if (typeof y !== 'number') return '';
    throw nodeError('ERR_INVALID_CURSOR_POS', 'Cannot set cursor row without setting its column', TypeError);
  },
};

export default {
  Interface: callable(Interface),
  createInterface: (...args: [Options]) => new Interface(...args),
  promises: {
    Interface: PromisedInterface,
    createInterface: (...args: [Options]) => new PromisedInterface(...args),
  },
  clearLine: control(1, CODES.clearLine),
  clearScreenDown: control(0, CODES.clearScreenDown),
  cursorTo: control(2, CODES.cursorTo),
  moveCursor: control(2, CODES.moveCursor),
};
