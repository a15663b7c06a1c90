import { nodeError } from './errors.ts';
import { missing, noteGap, suspectGap } from './gaps.ts';
import { host } from './host.ts';
import recorded from './recorded/exports.json';

const ALIASES: Record<string, string> = {
  ...{ sys: 'util', _stream_readable: 'stream/Readable', _stream_writable: 'stream/Writable' },
  ...{ _stream_duplex: 'stream/Duplex', _stream_transform: 'stream/Transform' },
  _stream_passthrough: 'stream/PassThrough',
};
const completed = new Map<string, Record<string, unknown>>();

function recordOf(name: string) {
  const { functions = '', values = '' } = (recorded as Record<string, Record<string, string>>)[name] ?? {};
  return { functions: functions.split(' ').filter(Boolean), values: values.split(' ').filter(Boolean) };
}

/** What `import { name }` may take from a built-in: exactly Node's list. */
export function namesOfBuiltin(name: string) {
  // Node's private modules have no record.
  if (name.startsWith('_')) return Object.keys(host.builtin<object | undefined>(name) ?? {});
  const { functions, values } = recordOf(name);
  return [...functions, ...values];
}

/** A built-in with every name that Node's has. Using one that we lack notes the gap. */
export function loadBuiltin(written: string) {
  const name = ALIASES[written] ?? written;
  if (completed.has(name)) return completed.get(name)!;
  const ours = host.builtin<Record<string, unknown> | undefined>(name);
  const module = ours ?? {};
  completed.set(name, module);
  if (name.startsWith('_') && !ours) noteGap(`node:${name}`);

  const { functions, values } = recordOf(name);
  for (const key of functions) if (!(key in module)) module[key] = absentFunction(`${name}.${key}`);
  for (const key of values) {
    if (key in module) continue;
    const get = () =>
      `${name}/${key}` in recorded ? loadBuiltin(`${name}/${key}`) : absentValue(`${name}.${key}`);
    Object.defineProperty(module, key, {
      get,
      set: (value: unknown) => Object.defineProperty(module, key, { value, writable: true }),
      configurable: true,
    });
  }
  return module;
}

/** A built-in that the program or one of its packages asks for. */
export function importBuiltin(specifier: string) {
  const name = specifier.replace('node:', '');
  const names = [name, ALIASES[name]?.split('/')[0]];
  if (!host.job.deniedBuiltins.some((denied) => names.includes(denied))) return loadBuiltin(name);
  noteGap(`node:${name}, which the workspace's policy denies`);
  throw nodeError('ERR_ACCESS_DENIED', `The workspace's policy denies node:${name}`);
}

/** An absent class has no static methods either, and calling one would look like the program's mistake. */
function absentFunction(feature: string) {
  if (!/\.[A-Z]/.test(feature)) return missing(feature);
  return new Proxy(missing(feature), {
    get(target, key, receiver) {
      if (typeof key === 'string' && /^[a-z]/.test(key) && !(key in target)) suspectGap(feature);
      return Reflect.get(target, key, receiver) as unknown;
    },
  });
}

/** Every import of a module reads all its values, so the gap is noted only when one is looked into. */
function absentValue(feature: string) {
  return new Proxy({}, { get: () => noteGap(feature) });
}
