// The worker's only source. It evaluates each chunk when something first requires it.
import type { Chunks, GuestCode } from '../job.ts';

const evaluate = eval;

export interface Loader {
  /** The exports of one of our own chunks. */
  load<T = Record<string, unknown>>(file: string): T;
  builtin<T>(name: string): T;
  add(more: Chunks): void;
  /** Is told of a chunk that the run was not given. */
  onLack(): void;
}

onmessage = ({ data: { chunks, elsewhere }, ports: [port] }: MessageEvent<GuestCode>) => {
  onmessage = null;
  const modules = new Map<string, { exports: Record<string, unknown> }>();

  function load(file: string) {
    if (!modules.has(file)) {
      if (!(file in chunks)) loader.onLack();
      const module = { exports: {} };
      modules.set(file, module);
      const source = `(function(exports,require,module){${chunks[file]}\n})\n//# sourceURL=node:internal/${file}`;
      evaluate(source)(module.exports, require, module);
    }
    return modules.get(file)!.exports;
  }

  /** `fs/promises` is its own chunk if there is one, and otherwise the `promises` of `fs`. */
  function builtin(name: string): unknown {
    const file = `node.${name.replaceAll('/', '.')}.js`;
    if (file in chunks || elsewhere.includes(file)) return load(file).default;
    const [parent, child] = name.split('/');
    return child && (builtin(parent!) as Record<string, unknown> | undefined)?.[child];
  }

  const require = (id: string) =>
    id.startsWith('node:') ? builtin(id.slice(5)) : load(id.replace('./', ''));
  const loader = { load, builtin, add: (more) => void Object.assign(chunks, more), onLack() {} } as Loader;
  (load('main.js').start as (port: unknown, given: Loader) => void)(port, loader);
};
