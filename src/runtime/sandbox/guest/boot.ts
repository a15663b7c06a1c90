// The worker's only source. It evaluates each chunk when something first requires it.

const evaluate = eval;

onmessage = ({ data: chunks, ports: [port] }: MessageEvent<Record<string, string>>) => {
  onmessage = null;
  const modules = new Map<string, { exports: Record<string, unknown> }>();

  function load(file: string) {
    if (!modules.has(file)) {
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
    if (file in chunks) return load(file).default;
    const [parent, child] = name.split('/');
    return child && (builtin(parent!) as Record<string, unknown> | undefined)?.[child];
  }

  const require = (id: string) =>
    id.startsWith('node:') ? builtin(id.slice(5)) : load(id.replace('./', ''));
  (load('main.js').start as (port: unknown, load: typeof builtin) => void)(port, builtin);
};
