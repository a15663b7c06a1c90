import ts from 'typescript';
import { Failure } from '../../core/failure.ts';
import { applyChanges } from '../../core/text.ts';
import { rangeOf } from '../positions.ts';
import type { Position } from '../project.ts';

/** `length` characters that are the same in two texts. */
export interface Segment {
  written: number;
  rendered: number;
  length: number;
}

export interface Change {
  start: number;
  end: number;
  text: string;
}

function across(segments: Segment[], offset: number, from: 'written' | 'rendered', slack = 0) {
  const segment = segments.find((each) => offset >= each[from] && offset < each[from] + each.length + slack);
  return segment && segment[from === 'written' ? 'rendered' : 'written'] + offset - segment[from];
}

/** A file as the compiler reads it, and the way back from there to the text that its author wrote. */
export class Rendition {
  /** Places in the written text where a piece had to be completed before it would parse. */
  repairs: number[] = [];
  /** Why a component's own tooling could not read it. */
  problem?: { message: string; offset: number };
  /** Declarations that the rendered text needs, by path. */
  helpers: Record<string, string> = {};
  readonly #lines: ts.SourceMapSource;

  constructor(
    readonly path: string,
    readonly written: string,
    readonly kind: ts.ScriptKind,
    readonly text = written,
    /** From the last step of rendering back to the first. */
    private readonly steps: Segment[][] = [[{ written: 0, rendered: 0, length: written.length }]],
  ) {
    this.#lines = ts.createSourceMapSource(path, written);
  }

  /** False for plain JavaScript, whose author never promised that its own types add up. */
  get hasTypes() {
    return this.kind === ts.ScriptKind.TS || this.kind === ts.ScriptKind.TSX;
  }

  /** The same file with `changes` made to the rendered text. */
  with(changes: Change[], kind = this.kind) {
    const kept: Segment[] = [];
    let [from, shift] = [0, 0];
    const last = { start: this.text.length, end: this.text.length, text: '' };
    for (const { start, end, text } of [
      ...changes.toSorted((a, b) => a.start - b.start || a.end - b.end),
      last,
    ]) {
      kept.push({ written: from, rendered: from + shift, length: start - from });
      [from, shift] = [end, shift + text.length - (end - start)];
    }
    const next = new Rendition(this.path, this.written, kind, applyChanges(this.text, changes), [
      kept,
      ...this.steps,
    ]);
    return Object.assign(next, { repairs: this.repairs, problem: this.problem, helpers: this.helpers });
  }

  /** Where a rendered character was written, unless it is one of ours. */
  writtenAt(offset: number) {
    return this.steps.reduce<number | undefined>(
      (at, segments) => (at === undefined ? at : across(segments, at, 'rendered')),
      offset,
    );
  }

  writtenSpan(start: number, end: number) {
    if (start === end) {
      const at = this.writtenAt(start) ?? (this.writtenAt(start - 1) ?? NaN) + 1;
      return Number.isNaN(at) ? undefined : { start: at, end: at };
    }
    // Generated code puts quotes round the name of an attribute.
    const inset = this.writtenAt(start) === undefined && /['"`]/.test(this.text[start]!) ? 1 : 0;
    const [first, last] = [this.writtenAt(start + inset), this.writtenAt(end - 1 - inset)];
    if (first === undefined) return undefined;
    return { start: first, end: last === undefined || last < first ? first + 1 : last + 1 };
  }

  rangeOf(start: number, end: number) {
    const span = this.writtenSpan(start, end);
    return span && this.rangeInWritten(span.start, span.end);
  }

  rangeInWritten = (start: number, end = start) =>
    rangeOf(this.#lines, start, Math.min(end, this.written.length));

  /** The rendered offset of a written position. A column past the end of its line means the end of that line. */
  offsetAt({ line, column }: Position) {
    const lines = this.written.split('\n');
    if (line > lines.length)
      throw new Failure('INVALID_INPUT', `There is no line ${line}: the code has ${lines.length}.`);
    const before = lines.slice(0, line - 1).reduce((sum, { length }) => sum + length + 1, 0);
    return this.steps.reduceRight(
      (at, segments) => across(segments, at, 'written') ?? across(segments, at, 'written', 1) ?? 0,
      before + Math.min(column - 1, lines[line - 1]!.length),
    );
  }
}
