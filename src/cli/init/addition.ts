import { z } from 'zod';
import { Problem } from '../problem.ts';

/** A value that a configuration file should hold. */
export interface Addition {
  /** Relative to the project. */
  file: string;
  /** The keys that lead to the value. A `hook` is one item of the list that they lead to. */
  keys: string[];
  kind: 'hook' | 'server' | 'setting';
  value: unknown;
}

const table = z.record(z.string(), z.unknown());
const list = z.array(z.unknown());

function valueAt(config: unknown, keys: string[]) {
  return keys.reduce((parent, key, depth) => {
    if (parent === undefined) return undefined;
    const { data } = table.safeParse(parent);
    if (data) return data[key];
    throw new Problem(`${depth ? `"${keys[depth - 1]}"` : 'its top level'} is not an object`);
  }, config);
}

const stringsIn = (value: unknown): string[] =>
  typeof value === 'string' ? [value] : Object.values(value ?? {}).flatMap(stringsIn);

/** An entry is known by what it runs, as its owner may have changed its name, path, matcher or options. */
const runs = (entries: unknown, subcommand: string) =>
  new RegExp(String.raw`(\btouchstone(\.cmd)?|\bcli[\\/]main\.js)["']* +${subcommand}(?![\w-])`).test(
    stringsIn(entries).join(' '),
  );

/** Whether the parsed file has this addition in some form. Throws a `Problem` if it has no place for it. */
export function isPresent(config: unknown, { keys, kind, value }: Addition) {
  const found = valueAt(config, keys);
  if (kind === 'setting') return found !== undefined;
  if (kind === 'server') return found !== undefined || runs(valueAt(config, keys.slice(0, -1)), 'mcp');
  const hooks = list.default([]).safeParse(found).data;
  if (!hooks) throw new Problem(`"${keys.at(-1)}" is not a list`);
  return runs(hooks, 'hook') || hooks.some((hook) => JSON.stringify(hook) === JSON.stringify(value));
}

/** `value` inside one object for each key. */
export const nested = (keys: string[], value: unknown) =>
  keys.reduceRight((inner, key) => ({ [key]: inner }), value);
