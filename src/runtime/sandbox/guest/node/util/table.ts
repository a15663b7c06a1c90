import { noteGap } from '../../gaps.ts';
import { getStringWidth, inspect } from './inspect.ts';

const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null;

function cell(value: unknown) {
  const depth = isObject(value) && !Array.isArray(value) && Object.keys(value).length > 2 ? -1 : 0;
  return inspect(value, { depth, maxArrayLength: 3, breakLength: Infinity });
}

function columnsOf(data: object, only?: string[]): [head: string, cells: string[]][] {
  if (Symbol.iterator in data && 'next' in data) noteGap('printing an iterator as a table');
  if (data instanceof Map || data instanceof Set) {
    const values = [...data.values()].map(cell);
    const keys: [string, string[]][] = data instanceof Map ? [['Key', [...data.keys()].map(cell)]] : [];
    return [['(iteration index)', values.map((_value, at) => String(at))], ...keys, ['Values', values]];
  }
  const columns: Record<string, string[]> = Object.create(null);
  const primitives: string[] = [];
  Object.values(data).forEach((row: unknown, at) => {
    if (!isObject(row) && !only) primitives[at] = cell(row);
    for (const key of only ?? (isObject(row) ? Object.keys(row) : []))
      (columns[key] ??= [])[at] = isObject(row) && Object.hasOwn(row, key) ? cell(row[key]) : '';
  });
  const loose: [string, string[]][] = primitives.length ? [['Values', primitives]] : [];
  return [['(index)', Object.keys(data)], ...Object.entries(columns), ...loose];
}

export function table(data: object, only?: string[]) {
  const found = columnsOf(data, only);
  const height = found[0]![1].length;
  const columns = found.map(([head, cells]) => [
    head,
    ...Array.from({ length: height }, (_row, at) => cells[at] ?? ''),
  ]);
  const widths = columns.map((cells) => Math.max(...cells.map((text) => getStringWidth(text))));
  const rule = (left: string, middle: string, right: string) =>
    left + widths.map((width) => '─'.repeat(width + 2)).join(middle) + right;
  const row = (at: number) =>
    `│ ${columns.map((cells, column) => cells[at] + ' '.repeat(widths[column]! - getStringWidth(cells[at]!))).join(' │ ')} │`;
  const body = Array.from({ length: height }, (_row, at) => row(at + 1));
  return [rule('┌', '┬', '┐'), row(0), rule('├', '┼', '┤'), ...body, rule('└', '┴', '┘')].join('\n');
}
