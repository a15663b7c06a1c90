import EventEmitter, { on } from 'node:events';
import type { Readable, Writable } from 'node:stream';
import { nodeError } from '../errors.ts';
import { noteGap, suspectGap } from '../gaps.ts';
import { popCallback } from '../plumbing.ts';

interface Options {
  input: Readable;
  output?: Writable;
  prompt?: string;
  terminal?: boolean;
  signal?: AbortSignal;
}

/** Lines from a stream. There is no terminal here, so no line editing. */
class Interface extends EventEmitter {
  readonly input: Readable;
  readonly output?: Writable;
  readonly terminal = false;
  closed = false;
  line = '';
  #prompt: string;
  #afterReturn = false;
  #answer?: (line: string) => void;

  constructor(first: Options | Readable, output?: Writable) {
    super();
    const options: Options = 'input' in first ? first : { input: first, output };
    if (options.terminal) noteGap('readline on a terminal');
    if ((options.input as { fd?: number }).fd === 0) suspectGap('standard input');
    this.input = options.input;
    this.output = options.output;
    this.#prompt = options.prompt ?? '> ';
    const decoder = new TextDecoder('utf-8', { ignoreBOM: true });
    this.input
      .on('data', (chunk: string | Uint8Array) => {
        if (!this.closed)
          this.write(typeof chunk === 'string' ? chunk : decoder.decode(chunk, { stream: true }));
      })
      .on('end', () => {
        if (this.line && !this.closed) this.emit('line', this.line);
        this.close();
      })
      .on('error', (error) => this.emit('error', error))
      .resume();
    options.signal?.addEventListener('abort', () => this.close());
  }

  write(text: string) {
    const lines = (this.line + (this.#afterReturn ? text.replace(/^\n/, '') : text)).split(/\r\n|\n|\r/);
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
    if (this.closed) throw nodeError('ERR_USE_AFTER_CLOSE', 'readline was closed');
    this.output?.write(query);
    this.#answer = popCallback(rest);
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
    const events = on(this, 'line', { close: ['close'] });
    return (async function* () {
      for await (const [line] of events) yield line as string;
    })();
  }
}

class PromisedInterface extends Interface {
  override question(query: string) {
    return new Promise((resolve) => super.question(query, resolve));
  }
}

const control =
  (codes: (...args: number[]) => string) =>
  (stream: Writable | undefined, ...args: unknown[]) => {
    const callback = popCallback(args);
    return stream?.write(codes(...(args as number[])), callback) ?? true;
  };
const step = (distance = 0, back: string, forth: string) =>
  distance ? `\x1b[${Math.abs(distance)}${distance < 0 ? back : forth}` : '';

export default {
  Interface,
  createInterface: (...args: [Options]) => new Interface(...args),
  promises: {
    Interface: PromisedInterface,
    createInterface: (...args: [Options]) => new PromisedInterface(...args),
  },
  clearLine: control((side = 0) => `\x1b[${side < 0 ? 1 : side > 0 ? 0 : 2}K`),
  clearScreenDown: control(() => '\x1b[0J'),
  cursorTo: control((x = 0, y) => (y === undefined ? `\x1b[${x + 1}G` : `\x1b[${y + 1};${x + 1}H`)),
  moveCursor: control((x, y) => step(x, 'D', 'C') + step(y, 'A', 'B')),
};
